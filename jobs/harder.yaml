# Model-written problems aimed at the later sources of proposals, to show what those add. A few are still unsolved.
- name: forced-by-a-lorentzian
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' + 2*y' + y = exp(-x)/(1 + x^2)"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  reference: {y: "exp(-x)*(1 + x + x*atan(x) - log(1 + x^2)/2)"}
  tags: [ode, linear]
- name: forced-by-a-secant-cubed
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' + y = 1/cos(x)^3"]
  conditions: ["y(0) = 1/2", "y'(0) = 1"]
  reference: {y: "1/(2*cos(x)) + sin(x)"}
  tags: [ode, linear]
- name: forced-by-a-tangent
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' + y = tan(x)"]
  conditions: ["y(0) = 0", "y'(0) = -1"]
  reference: {y: "-cos(x)*log((1 + sin(x))/cos(x))"}
  tags: [ode, linear]
- name: forced-by-a-logistic
  unknowns: ["y(x)"]
  domain: {x: [0, 2]}
  equations: ["y'' + 3*y' + 2*y = 1/(1 + exp(x))"]
  conditions: ["y(0) = 2*log(2)", "y'(0) = 1 - 3*log(2)"]
  reference: {y: "(exp(-x) + exp(-2*x))*log(1 + exp(x))"}
  tags: [ode, linear]
- name: forced-by-a-nested-sine
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' + 3*y' + 2*y = sin(exp(x))"]
  conditions: ["y(0) = -sin(1)", "y'(0) = 2*sin(1) - cos(1)"]
  reference: {y: "-exp(-2*x)*sin(exp(x))"}
  tags: [ode, linear]
- name: gaussian-and-its-square
  unknowns: ["y(x)"]
  domain: {x: [0, 2]}
  equations: ["y'' + y^2 = (4*x^2 - 2)*exp(-x^2) - sin(x) + (exp(-x^2) + sin(x))^2"]
  conditions: ["y(0) = 1", "y'(0) = 1"]
  reference: {y: "exp(-x^2) + sin(x)"}
  tags: [ode, nonlinear]
- name: maxwell-cavity
  unknowns: ["E(x, y, t)", "H(x, y, t)", "G(x, y, t)"]
  domain: {x: [0, 1], t: [0, 1], y: [0, 1]}
  equations: ["E_t = G_x - H_y", "H_t = -E_y", "G_t = E_x"]
  conditions: ["E(x, y, 0) = sin(5*x)*sin(12*y)", "H(x, y, 0) = 0", "G(x, y, 0) = 0"]
  reference: {E: "sin(5*x)*sin(12*y)*cos(13*t)", H: "-12*sin(5*x)*cos(12*y)*sin(13*t)/13", G: "5*cos(5*x)*sin(12*y)*sin(13*t)/13"}
  tags: [pde, system, linear]
- name: acoustic-box
  unknowns: ["p(x, y, t)", "u(x, y, t)", "v(x, y, t)"]
  domain: {x: [0, 1], t: [0, 1], y: [0, 1]}
  equations: ["p_t + u_x + v_y = 0", "u_t + p_x = 0", "v_t + p_y = 0"]
  conditions: ["p(x, y, 0) = cos(pi*x)*cos(pi*y)", "u(x, y, 0) = 0", "v(x, y, 0) = 0"]
  reference: {p: "cos(pi*x)*cos(pi*y)*cos(sqrt(2)*pi*t)", u: "sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)", v: "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)"}
  tags: [pde, system, linear]
- name: poisson-rational-bump
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["u_xx + u_yy = 4*(x^2 + y^2 - 1)/(1 + x^2 + y^2)^3"]
  conditions: ["u(0, y) = 1/(1 + y^2)", "u(1, y) = 1/(2 + y^2)", "u(x, 0) = 1/(1 + x^2)", "u(x, 1) = 1/(2 + x^2)"]
  reference: {u: "1/(1 + x^2 + y^2)"}
  tags: [pde, linear]
- name: poisson-expanded-product
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["u_xx + u_yy = exp(x*y)*((x^2 + y^2 - 2*pi^2)*sin(pi*x)*sin(pi*y) + 2*pi*y*cos(pi*x)*sin(pi*y) + 2*pi*x*sin(pi*x)*cos(pi*y))"]
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0"]
  reference: {u: "exp(x*y)*sin(pi*x)*sin(pi*y)"}
  tags: [pde, linear]
- name: ornstein-uhlenbeck
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = u + x*u_x + u_xx"]
  conditions: ["u(x, 0) = exp(-(x - 1)^2)"]
  reference: {u: "exp(-(x - exp(-t))^2/(2 - exp(-2*t)))/sqrt(2 - exp(-2*t))"}
  tags: [pde, linear]
- name: diffusivity-that-grows
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = (1 + t^2)*u_xx"]
  conditions: ["u(x, 0) = exp(-x^2)"]
  reference: {u: "exp(-x^2/(1 + 4*t + 4*t^3/3))/sqrt(1 + 4*t + 4*t^3/3)"}
  tags: [pde, linear]
- name: heat-kernel-derivative
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = u_xx"]
  conditions: ["u(x, 0) = x*exp(-x^2)"]
  reference: {u: "x*exp(-x^2/(1 + 4*t))/(1 + 4*t)^(3/2)"}
  tags: [pde, linear]
- name: two-heat-kernels
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = u_xx/2"]
  conditions: ["u(x, 0) = exp(-(x - 1)^2) + 2*exp(-3*(x + 1)^2)"]
  reference: {u: "exp(-(x - 1)^2/(1 + 2*t))/sqrt(1 + 2*t) + 2*exp(-3*(x + 1)^2/(1 + 6*t))/sqrt(1 + 6*t)"}
  tags: [pde, linear]
- name: heat-kernel-and-modes
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = u_xx + cos(t)"]
  conditions: ["u(x, 0) = exp(-x^2) + sin(2*x) + x^2"]
  reference: {u: "exp(-x^2/(1 + 4*t))/sqrt(1 + 4*t) + exp(-4*t)*sin(2*x) + x^2 + 2*t + sin(t)"}
  tags: [pde, linear]
- name: heat-kernel-and-a-step
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_t = u_xx"]
  conditions: ["u(x, 0) = exp(-x^2) + erf(2*x)"]
  reference: {u: "exp(-x^2/(1 + 4*t))/sqrt(1 + 4*t) + erf(2*x/sqrt(1 + 16*t))"}
  tags: [pde, linear]
- name: logistic-drift
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_t + x*(1 - x)*u_x = 0"]
  conditions: ["u(x, 0) = cos(3*x)"]
  reference: {u: "cos(3*x/(x + (1 - x)*exp(t)))"}
  tags: [pde, linear]
- name: cubic-drift
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_t + x^3*u_x = 0"]
  conditions: ["u(x, 0) = atan(x)"]
  reference: {u: "atan(x/sqrt(1 + 2*t*x^2))"}
  tags: [pde, linear]
- name: drift-with-decay
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_t + x^2*u_x = -u^2"]
  conditions: ["u(x, 0) = exp(x)"]
  reference: {u: "1/(t + exp(-x/(1 + x*t)))"}
  tags: [pde, nonlinear]
- name: burgers-from-a-root
  unknowns: ["u(x, t)"]
  domain: {x: [1, 3], t: [0, 1]}
  equations: ["u_t + u*u_x = 0"]
  conditions: ["u(x, 0) = sqrt(x)"]
  reference: {u: "(sqrt(t^2 + 4*x) - t)/2"}
  tags: [pde, nonlinear]
- name: rotating-hill
  unknowns: ["u(x, y, t)"]
  domain: {x: [-1, 1], y: [-1, 1], t: [0, 1]}
  equations: ["u_t - y*u_x + x*u_y = 0"]
  conditions: ["u(x, y, 0) = exp(-4*(x - 1/2)^2 - 2*y^2)"]
  reference: {u: "exp(-4*(x*cos(t) + y*sin(t) - 1/2)^2 - 2*(y*cos(t) - x*sin(t))^2)"}
  tags: [pde, linear]
- name: sheared-pattern
  unknowns: ["u(x, y, t)"]
  domain: {x: [-1, 1], y: [-1, 1], t: [0, 1]}
  equations: ["u_t + y^2*u_x - u_y = 0"]
  conditions: ["u(x, y, 0) = sin(x)*cos(y)"]
  reference: {u: "sin(x - y^2*t - y*t^2 - t^3/3)*cos(y + t)"}
  tags: [pde, linear]
- name: strained-front
  unknowns: ["u(x, y, t)"]
  domain: {x: [-1, 1], y: [-1, 1], t: [0, 1]}
  equations: ["u_t + y*u_x + x*u_y = 0"]
  conditions: ["u(x, y, 0) = tanh(2*x) + y/(1 + x^2)"]
  reference: {u: "tanh(2*(x*cosh(t) - y*sinh(t))) + (y*cosh(t) - x*sinh(t))/(1 + (x*cosh(t) - y*sinh(t))^2)"}
  tags: [pde, linear]
- name: laplace-from-two-sides
  unknowns: ["u(x, y)"]
  domain: {x: [1, 2], y: [1, 2]}
  equations: ["u_xx + u_yy = 0"]
  conditions: ["u(1, y) = atan(y)", "u(2, y) = atan(y/2)", "u(x, 1) = atan(1/x)", "u(x, 2) = atan(2/x)"]
  reference: {u: "atan(y/x)"}
  tags: [pde, linear]
- name: liouville-wave
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_xt = exp(u)"]
  conditions: ["u(x, 0) = log(2) - 2*log(x + 1)", "u(0, t) = log(2) - 2*log(t + 1)"]
  reference: {u: "log(2) - 2*log(x + t + 1)"}
  tags: [pde, nonlinear]
- name: eikonal-cone
  unknowns: ["u(x, y)"]
  domain: {x: [1, 2], y: [1, 2]}
  equations: ["u_x^2 + u_y^2 = 1"]
  conditions: ["u(1, y) = sqrt(1 + y^2)", "u(x, 1) = sqrt(1 + x^2)"]
  reference: {u: "sqrt(x^2 + y^2)"}
  tags: [pde, nonlinear]
- name: scherk-surface
  unknowns: ["u(x, y)"]
  domain: {x: [-1, 1], y: [-1, 1]}
  equations: ["(1 + u_y^2)*u_xx - 2*u_x*u_y*u_xy + (1 + u_x^2)*u_yy = 0"]
  conditions: ["u(-1, y) = log(cos(y)/cos(1))", "u(1, y) = log(cos(y)/cos(1))", "u(x, -1) = log(cos(1)/cos(x))", "u(x, 1) = log(cos(1)/cos(x))"]
  reference: {u: "log(cos(y)/cos(x))"}
  tags: [pde, nonlinear]
- name: sine-gordon-kink-antikink
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["u_tt - u_xx + sin(u) = 0"]
  conditions: ["u(x, 0) = 0", "u_t(x, 0) = 4/cosh(x)"]
  reference: {u: "4*atan(t/cosh(x))"}
  tags: [pde, nonlinear]
- name: kdv-two-solitons
  unknowns: ["u(x, t)"]
  domain: {x: [-3, 3], t: [0, "1/10"]}
  equations: ["u_t + 6*u*u_x + u_xxx = 0"]
  conditions: ["u(x, 0) = 6/cosh(x)^2"]
  reference: {u: "12*(3 + 4*cosh(2*x - 8*t) + cosh(4*x - 64*t))/(3*cosh(x - 28*t) + cosh(3*x - 36*t))^2"}
  tags: [pde, nonlinear]
- name: peregrine-wave
  unknowns: ["p(x, t)", "q(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["p_t + q_xx/2 + (p^2 + q^2 - 1)*q = 0", "q_t - p_xx/2 - (p^2 + q^2 - 1)*p = 0"]
  conditions: ["p(x, 0) = 1 - 4/(1 + 4*x^2)", "q(x, 0) = 0"]
  reference: {p: "1 - 4/(1 + 4*x^2 + 4*t^2)", q: "-8*t/(1 + 4*x^2 + 4*t^2)"}
  tags: [pde, system, nonlinear]
- name: spreading-wave-packet
  unknowns: ["p(x, t)", "q(x, t)"]
  domain: {x: [-3, 3], t: [0, 1]}
  equations: ["p_t = -q_xx/2", "q_t = p_xx/2"]
  conditions: ["p(x, 0) = exp(-x^2/2)", "q(x, 0) = 0"]
  reference: {p: "exp(-x^2/(2*(1 + t^2)))*cos(t*x^2/(2*(1 + t^2)) - atan(t)/2)/(1 + t^2)^(1/4)", q: "exp(-x^2/(2*(1 + t^2)))*sin(t*x^2/(2*(1 + t^2)) - atan(t)/2)/(1 + t^2)^(1/4)"}
  tags: [pde, system, linear]
- name: manufactured-heat
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["u_y - (1 + x)*u_xx = (-(x + 1)*(x^2 + 1)^2*(y^2 + 1)*log(x + 1) + (x + 1)*(x^2 + 1)^2*exp(y)*atan(x) + (y^2 + 1)*(2*x*(x + 1)^2*exp(y)*atan(y) + (x^2 + 1)^2))*exp(-y)/((x + 1)*(x^2 + 1)^2*(y^2 + 1))"]
  conditions: ["u(0, y) = 0", "u(1, y) = pi*atan(y)/4 + exp(-y)*log(2)", "u(x, 0) = log(x + 1)"]
  reference: {u: "atan(x)*atan(y) + exp(-y)*log(x + 1)"}
  tags: [pde, linear]
