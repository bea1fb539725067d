# Model-written problems of the kinds in field.yaml (tag field-like) and literature.yaml (tag literature-like).
# The sources were recalled, not opened, and most constants, conditions and domains were chosen here.
# A seeded shuffle within each kind split them into textbook.yaml and holdout.yaml.
# This half measures unseen problems: do not read it or tune on it.
- name: biquadratic-four-roots
  unknowns: ["x"]
  domain: {x: [-5, 5]}
  equations: ["x^4 - 10*x^2 + 1 = 0"]
  reference: {x: "sqrt(2) + sqrt(3)"}
  tags: [algebraic, nonlinear, many, field-like]
  source: "recalled: a biquadratic"
- name: product-with-exponential-inverted
  unknowns: ["x(a)"]
  domain: {a: ["1/10", 10]}
  equations: ["x*exp(2*x) = a"]
  reference: {x: "LambertW(2*a)/2"}
  tags: [algebraic, nonlinear, parametric, special, field-like]
  source: "recalled: the Lambert function"
- name: power-of-two-meets-line
  unknowns: ["x"]
  domain: {x: [0, 1]}
  equations: ["2^x = 5*x"]
  reference: {x: "-LambertW(-log(2)/5)/log(2)"}
  tags: [algebraic, nonlinear, special, field-like]
  source: "recalled: an exponential equation"
- name: hydrogen-2s
  unknowns: ["u(r)", "E"]
  domain: {r: [0, 20], E: ["-1/5", "-1/12"]}
  equations: ["-u''/2 - u/r = E*u"]
  conditions: ["u(0) = 0", "u'(0) = 1", "180*u'(20) + 71*u(20) = 0"]
  reference: {u: "r*(1 - r/2)*exp(-r/2)", E: "-1/8"}
  tags: [ode, linear, eigen, field-like]
  source: "recalled: the radial hydrogen equation"
- name: clamped-column-buckling
  unknowns: ["w(x)", "P"]
  domain: {x: [0, 2], P: [5, 15]}
  equations: ["w'''' + P*w'' = 0"]
  conditions: ["w(0) = 0", "w'(0) = 0", "w(2) = 0", "w'(2) = 0", "w(1) = 1"]
  reference: {w: "(1 - cos(pi*x))/2", P: "pi^2"}
  tags: [ode, linear, eigen, field-like]
  source: "recalled: Euler buckling"
- name: chebyshev-irrational-degree
  unknowns: ["y(x)"]
  domain: {x: ["-9/10", "9/10"]}
  equations: ["(1 - x^2)*y'' - x*y' + 2*y = 0"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  reference: {y: "cos(sqrt(2)*asin(x))"}
  tags: [ode, linear, field-like]
  source: "recalled: Kamke, Chebyshev's equation"
- name: triple-root-resonance
  unknowns: ["y(t)"]
  domain: {t: [0, 3]}
  equations: ["y''' - 3*y'' + 3*y' - y = 4*exp(t)"]
  conditions: ["y(0) = 1", "y'(0) = 0", "y''(0) = -1"]
  reference: {y: "(1 - t + 2*t^3/3)*exp(t)"}
  tags: [ode, linear, field-like]
  source: "recalled: Boyce and DiPrima, undetermined coefficients"
- name: forcing-with-tangent
  unknowns: ["y(x)"]
  domain: {x: [0, "7/5"]}
  equations: ["y'' + y = tan(x)"]
  conditions: ["y(0) = 0", "y'(0) = 0"]
  reference: {y: "sin(x) - cos(x)*log((1 + sin(x))/cos(x))"}
  tags: [ode, linear, field-like]
  source: "recalled: Boyce and DiPrima, variation of parameters"
- name: tractrix
  unknowns: ["y(x)"]
  domain: {x: ["1/10", 1]}
  equations: ["y' = -sqrt(1 - x^2)/x"]
  conditions: ["y(1) = 0"]
  reference: {y: "log((1 + sqrt(1 - x^2))/x) - sqrt(1 - x^2)"}
  tags: [ode, linear, field-like]
  source: "recalled: the tractrix"
- name: flow-in-annulus
  unknowns: ["w(r)"]
  domain: {r: [1, 3]}
  equations: ["w'' + w'/r = -4"]
  conditions: ["w(1) = 0", "w(3) = 0"]
  reference: {w: "1 - r^2 + 8*log(r)/log(3)"}
  tags: [ode, linear, field-like]
  source: "recalled: Poiseuille flow between cylinders"
- name: bimolecular-reaction
  unknowns: ["x(t)"]
  domain: {t: [0, 40]}
  parameters: {k: "1/50"}
  equations: ["x' = k*(4 - x)*(10 - x)"]
  conditions: ["x(0) = 0"]
  reference: {x: "20*(1 - exp(-3*t/25))/(5 - 2*exp(-3*t/25))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: second-order kinetics"
- name: homogeneous-quadratic-ratio
  unknowns: ["y(x)"]
  domain: {x: [1, 4]}
  equations: ["y' = (x^2 + x*y + y^2)/x^2"]
  conditions: ["y(1) = 0"]
  reference: {y: "x*tan(log(x))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Boyce and DiPrima, homogeneous equations"
- name: stretching-sheet-in-magnetic-field
  unknowns: ["f(eta)"]
  domain: {eta: [0, 5]}
  equations: ["f''' + f*f'' - (f')^2 - f' = 0"]
  conditions: ["f(0) = 0", "f'(0) = 1", "f''(0) = -sqrt(2)"]
  reference: {f: "(1 - exp(-sqrt(2)*eta))/sqrt(2)"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Crane's flow with a magnetic field"
- name: riccati-trigonometric
  unknowns: ["y(t)"]
  domain: {t: [0, "7/5"]}
  equations: ["y' = (2*cos(t)^2 - sin(t)^2 + y^2)/(2*cos(t))"]
  conditions: ["y(0) = -1"]
  reference: {y: "sin(t) - 2/(2*cos(t) + sin(t))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Boyce and DiPrima, Riccati equations"
- name: plane-laminar-jet
  unknowns: ["f(eta)"]
  domain: {eta: [0, 8]}
  equations: ["f''' + f*f'' + (f')^2 = 0"]
  conditions: ["f(0) = 0", "f'(0) = 1", "f''(0) = 0"]
  reference: {f: "sqrt(2)*tanh(eta/sqrt(2))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Bickley's jet"
- name: logarithm-obeys-linear-equation
  unknowns: ["y(x)"]
  domain: {x: [-1, 2]}
  equations: ["y*y'' - (y')^2 = y^2*log(y)"]
  conditions: ["y(0) = e", "y'(0) = 0"]
  reference: {y: "exp(cosh(x))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Kamke, nonlinear second order"
- name: hanging-cable
  unknowns: ["y(x)"]
  domain: {x: [-30, 30]}
  equations: ["y'' = sqrt(1 + (y')^2)/20"]
  conditions: ["y(0) = 12", "y'(0) = 0"]
  reference: {y: "20*cosh(x/20) - 8"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: the catenary"
- name: pursuit-curve
  unknowns: ["y(x)"]
  domain: {x: ["1/100", 1]}
  equations: ["x*y'' = sqrt(1 + (y')^2)/2"]
  conditions: ["y(1) = 0", "y'(1) = 0"]
  reference: {y: "x^(3/2)/3 - sqrt(x) + 2/3"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: the curve of pursuit"
- name: capacitor-charging-symbolic
  unknowns: ["v(t, R, C)"]
  domain: {t: [0, "1/100"], R: [1000, 5000], C: ["1/1000000", "1/200000"]}
  equations: ["R*C*v_t + v = 5"]
  conditions: ["v(0, R, C) = 0"]
  reference: {v: "5 - 5*exp(-t/(R*C))"}
  tags: [ode, linear, parametric, field-like]
  source: "recalled: an RC circuit"
- name: damped-oscillator-symbolic-damping
  unknowns: ["x(t, z)"]
  domain: {t: [0, 10], z: ["1/10", "4/5"]}
  equations: ["x_tt + 2*z*x_t + x = 0"]
  conditions: ["x(0, z) = 0", "x_t(0, z) = 1"]
  reference: {x: "exp(-z*t)*sin(sqrt(1 - z^2)*t)/sqrt(1 - z^2)"}
  tags: [ode, linear, parametric, field-like]
  source: "recalled: the impulse response of an oscillator"
- name: michaelis-menten-depletion
  unknowns: ["S(t)"]
  domain: {t: [0, 3]}
  parameters: {V: "2", K: "1/2"}
  equations: ["S' = -V*S/(K + S)"]
  conditions: ["S(0) = 3"]
  reference: {S: "LambertW(6*exp(6 - 4*t))/2"}
  tags: [ode, nonlinear, special, field-like]
  source: "recalled: Michaelis-Menten kinetics"
- name: catalyst-cylinder
  unknowns: ["c(r)"]
  domain: {r: [0, 1]}
  equations: ["c'' + c'/r = 4*c"]
  conditions: ["c'(0) = 0", "c(1) = 80"]
  reference: {c: "80*besseli(0, 2*r)/besseli(0, 2)"}
  tags: [ode, linear, special, field-like]
  source: "recalled: reaction and diffusion in a cylinder"
- name: ageing-spring
  unknowns: ["x(t)"]
  domain: {t: [0, 20]}
  equations: ["x'' + 4*exp(-t/5)*x = 0"]
  conditions: ["x(0) = besselj(0, 20)", "x'(0) = 2*besselj(1, 20)"]
  reference: {x: "besselj(0, 20*exp(-t/10))"}
  tags: [ode, linear, special, field-like]
  source: "recalled: Zill, the ageing spring"
- name: two-masses-three-springs
  unknowns: ["x(t)", "y(t)"]
  domain: {t: [0, 20]}
  equations: ["x'' = -2*x + y", "y'' = x - 2*y"]
  conditions: ["x(0) = 1", "y(0) = 0", "x'(0) = 0", "y'(0) = 0"]
  reference: {x: "(cos(t) + cos(sqrt(3)*t))/2", y: "(cos(t) - cos(sqrt(3)*t))/2"}
  tags: [ode, system, linear, field-like]
  source: "recalled: normal modes"
- name: stiff-linear-pair
  unknowns: ["u(t)", "v(t)"]
  domain: {t: [0, 4]}
  equations: ["u' = 998*u + 1998*v", "v' = -999*u - 1999*v"]
  conditions: ["u(0) = 1", "v(0) = 0"]
  reference: {u: "2*exp(-t) - exp(-1000*t)", v: "exp(-1000*t) - exp(-t)"}
  tags: [ode, system, linear, field-like]
  source: "recalled: Gear's stiff example"
- name: splitting-pulse
  unknowns: ["u(x, t)"]
  domain: {x: [-6, 6], t: [0, 2]}
  equations: ["u_tt = 4*u_xx"]
  conditions:
    - "u(x, 0) = exp(-x^2)"
    - "u_t(x, 0) = 0"
    - "u(-6, t) = exp(-(2*t - 6)^2)/2 + exp(-(-2*t - 6)^2)/2"
    - "u(6, t) = exp(-(2*t + 6)^2)/2 + exp(-(6 - 2*t)^2)/2"
  reference: {u: "(exp(-(x - 2*t)^2) + exp(-(x + 2*t)^2))/2"}
  tags: [pde, linear, field-like]
  source: "recalled: Strauss, d'Alembert's formula"
- name: transport-in-stretching-flow
  unknowns: ["u(x, t)"]
  domain: {x: [-2, 2], t: [0, 2]}
  equations: ["u_t + x*u_x = 0"]
  conditions: ["u(x, 0) = 1/(x^2 + 1)"]
  reference: {u: "1/(1 + x^2*exp(-2*t))"}
  tags: [pde, linear, field-like]
  source: "recalled: Strauss, characteristics"
- name: potential-flow-past-cylinder
  unknowns: ["u(r, theta)"]
  domain: {r: [1, 3], theta: [0, "pi"]}
  equations: ["u_rr + u_r/r + u_thetatheta/r^2 = 0"]
  conditions: ["u_r(1, theta) = 0", "u(3, theta) = 10*cos(theta)/3", "u_theta(r, 0) = 0", "u_theta(r, pi) = 0"]
  reference: {u: "(r + 1/r)*cos(theta)"}
  tags: [pde, linear, field-like]
  source: "recalled: Haberman, Laplace's equation in polar coordinates"
- name: nagumo-front
  unknowns: ["u(x, t)"]
  domain: {x: [-15, 15], t: [0, 10]}
  equations: ["u_t = u_xx + u*(1 - u)*(u - 1/4)"]
  conditions:
    - "u(x, 0) = 1/(1 + exp(-sqrt(2)*x/2))"
    - "u(-15, t) = 1/(exp(-t/4 + 15*sqrt(2)/2) + 1)"
    - "u(15, t) = 1/(exp(-t/4 - 15*sqrt(2)/2) + 1)"
  reference: {u: "1/(1 + exp(-x/sqrt(2) - t/4))"}
  tags: [pde, nonlinear, field-like]
  source: "recalled: Polyanin and Zaitsev, the FitzHugh-Nagumo equation"
- name: axisymmetric-membrane
  unknowns: ["u(r, t)"]
  domain: {r: [0, 3], t: [0, 4]}
  equations: ["u_tt = u_rr + u_r/r"]
  conditions: ["u(r, 0) = besselj(0, 2*r)", "u_t(r, 0) = 0", "u_r(0, t) = 0", "u(3, t) = cos(2*t)*besselj(0, 6)"]
  reference: {u: "besselj(0, 2*r)*cos(2*t)"}
  tags: [pde, linear, special, field-like]
  source: "recalled: Haberman, the circular membrane"
- name: poisson-step-and-ripple
  unknowns: ["y(x)"]
  domain: {x: [-1, 1]}
  equations: ["-y'' = -32*(400*(tanh(80*x)^2 - 1)*tanh(80*x) - pi^2*sin(8*pi*x)/5)"]
  conditions: ["y(-1) = -tanh(80)", "y(1) = tanh(80)"]
  reference: {y: "sin(8*pi*x)/10 + tanh(80*x)"}
  tags: [ode, linear, literature-like]
  source: "recalled: the hp-VPINN benchmark in one variable"
- name: first-order-damped-forcing
  unknowns: ["y(x)"]
  domain: {x: [0, 2]}
  equations: ["y' + y/5 = exp(-x/5)*cos(x)"]
  conditions: ["y(0) = 0"]
  reference: {y: "exp(-x/5)*sin(x)"}
  tags: [ode, linear, literature-like]
  source: "recalled: Lagaris, Likas and Fotiadis, problem 2"
- name: thermal-ignition-in-cylinder
  unknowns: ["y(r)"]
  domain: {r: [0, 4]}
  equations: ["y'' + y'/r + exp(y) = 0"]
  conditions: ["y(0) = 0", "y'(0) = 0"]
  reference: {y: "-2*log(1 + r^2/8)"}
  tags: [ode, nonlinear, literature-like]
  source: "recalled: the Frank-Kamenetskii problem"
- name: fourth-order-exponential-nonlinearity
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'''' = 6*exp(-4*y) - 12/(1 + x)^4"]
  conditions: ["y(0) = 0", "y(1) = log(2)", "y''(0) = -1", "y''(1) = -1/4"]
  reference: {y: "log(1 + x)"}
  tags: [ode, nonlinear, literature-like]
  source: "recalled: a test of fourth-order boundary-value solvers"
- name: kaps-stiff-system
  unknowns: ["y1(t)", "y2(t)"]
  domain: {t: [0, 5]}
  equations: ["y1' = -1002*y1 + 1000*y2^2", "y2' = y1 - y2*(1 + y2)"]
  conditions: ["y1(0) = 1", "y2(0) = 1"]
  reference: {y1: "exp(-2*t)", y2: "exp(-t)"}
  tags: [ode, system, nonlinear, literature-like]
  source: "recalled: Kaps's problem"
- name: laplace-pairs-20d
  unknowns: ["u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20)"]
  domain: {x1: [0, 1], x2: [0, 1], x3: [0, 1], x4: [0, 1], x5: [0, 1], x6: [0, 1], x7: [0, 1], x8: [0, 1], x9: [0, 1], x10: [0, 1], x11: [0, 1], x12: [0, 1], x13: [0, 1], x14: [0, 1], x15: [0, 1], x16: [0, 1], x17: [0, 1], x18: [0, 1], x19: [0, 1], x20: [0, 1]}
  equations:
    - "u_x1x1 + u_x2x2 + u_x3x3 + u_x4x4 + u_x5x5 + u_x6x6 + u_x7x7 + u_x8x8 + u_x9x9 + u_x10x10 + u_x11x11 + u_x12x12 + u_x13x13 + u_x14x14 + u_x15x15 + u_x16x16 + u_x17x17 + u_x18x18 + u_x19x19 + u_x20x20 = 0"
  conditions:
    - "u(0, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x2 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, 0, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, 1, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, 0, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x5*x6 + x7*x8"
    - "u(x1, x2, 1, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, 0, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, 1, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, 0, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x7*x8"
    - "u(x1, x2, x3, x4, 1, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, 0, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x7*x8"
    - "u(x1, x2, x3, x4, x5, 1, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, 0, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6"
    - "u(x1, x2, x3, x4, x5, x6, 1, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, 0, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6"
    - "u(x1, x2, x3, x4, x5, x6, x7, 1, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, 0, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, 1, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, 0, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, 1, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8 + x9"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, 0, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, 1, x12, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, 0, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, 1, x13, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11 + x13*x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, 0, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, 1, x14, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x14 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, 0, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, 1, x15, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13 + x15*x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, 0, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, 1, x16, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x16 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, 0, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, 1, x17, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15 + x17*x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, 0, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, 1, x18, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x18 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, 0, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, 1, x19, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17 + x19*x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, 0, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, 1, x20) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x20 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, 0) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x3*x4 + x5*x6 + x7*x8"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, 1) = x1*x2 + x10*x9 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19 + x3*x4 + x5*x6 + x7*x8"
  reference: {u: "x1*x2 + x3*x4 + x5*x6 + x7*x8 + x9*x10 + x11*x12 + x13*x14 + x15*x16 + x17*x18 + x19*x20"}
  tags: [pde, linear, high-dim, literature-like]
  source: "recalled: the Deep Ritz benchmark"
- name: acoustic-box-mode
  unknowns: ["u(x, y, z, t)"]
  domain: {x: [0, 1], y: [0, 1], z: [0, 1], t: [0, 1]}
  equations: ["u_tt = u_xx + u_yy + u_zz"]
  conditions:
    - "u(x, y, z, 0) = 0"
    - "u(0, y, z, t) = 0"
    - "u(1, y, z, t) = 0"
    - "u(x, 0, z, t) = 0"
    - "u(x, 1, z, t) = 0"
    - "u(x, y, 0, t) = 0"
    - "u(x, y, 1, t) = 0"
    - "u_t(x, y, z, 0) = sqrt(6)*pi*sin(pi*x)*sin(2*pi*y)*sin(pi*z)"
  reference: {u: "sin(pi*x)*sin(2*pi*y)*sin(pi*z)*sin(sqrt(6)*pi*t)"}
  tags: [pde, linear, high-dim, literature-like]
  source: "recalled: a standing wave in a box"
- name: poisson-steep-ridge
  unknowns: ["u(x, y)"]
  domain: {x: [-1, 1], y: [-1, 1]}
  equations:
    - "u_xx + u_yy = (-10*(20 - 20*tanh(10*x)^2)*tanh(10*x) - 2*pi^2*sin(2*pi*x)/5)*sin(2*pi*y) - 4*pi^2*(sin(2*pi*x)/10 + tanh(10*x))*sin(2*pi*y)"
  conditions: ["u(-1, y) = -sin(2*pi*y)*tanh(10)", "u(1, y) = sin(2*pi*y)*tanh(10)", "u(x, -1) = 0", "u(x, 1) = 0"]
  reference: {u: "(sin(2*pi*x)/10 + tanh(10*x))*sin(2*pi*y)"}
  tags: [pde, linear, literature-like]
  source: "recalled: the hp-VPINN benchmark in two variables"
- name: plate-cooling-three-modes
  unknowns: ["u(x, y, t)"]
  domain: {x: [0, 1], y: [0, 2], t: [0, 1]}
  equations: ["u_t = (u_xx + u_yy)/20"]
  conditions:
    - "u(x, y, 0) = 4*sin(pi*x)*sin(pi*y/2) - 2*sin(2*pi*x)*sin(pi*y) + sin(3*pi*x)*sin(pi*y)"
    - "u(0, y, t) = 0"
    - "u(1, y, t) = 0"
    - "u(x, 0, t) = 0"
    - "u(x, 2, t) = 0"
  reference: {u: "4*exp(-pi^2*t/16)*sin(pi*x)*sin(pi*y/2) - 2*exp(-pi^2*t/4)*sin(2*pi*x)*sin(pi*y) + exp(-pi^2*t/2)*sin(3*pi*x)*sin(pi*y)"}
  tags: [pde, linear, literature-like]
  source: "recalled: Haberman, heat in a rectangle"
- name: helmholtz-plane-wave
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["u_xx + u_yy + 25*u = 0"]
  conditions: ["u(0, y) = sin(4*y)", "u(1, y) = sin(4*y + 3)", "u(x, 0) = sin(3*x)", "u(x, 1) = sin(3*x + 4)"]
  reference: {u: "sin(3*x + 4*y)"}
  tags: [pde, linear, literature-like]
  source: "recalled: a Helmholtz benchmark"
- name: ornstein-uhlenbeck-density
  unknowns: ["p(x, t)"]
  domain: {x: [-4, 4], t: [0, 2]}
  equations: ["p_t = p + x*p_x + p_xx/2"]
  conditions:
    - "p(x, 0) = sqrt(2)*exp(-x^2/2)/2"
    - "p(-4, t) = exp(-16/(1 + exp(-2*t)))/sqrt(1 + exp(-2*t))"
    - "p(4, t) = exp(-16/(1 + exp(-2*t)))/sqrt(1 + exp(-2*t))"
  reference: {p: "exp(-x^2/(1 + exp(-2*t)))/sqrt(1 + exp(-2*t))"}
  tags: [pde, linear, literature-like]
  source: "recalled: a Fokker-Planck benchmark"
- name: rotating-gaussian-hill
  unknowns: ["u(x, y, t)"]
  domain: {x: [-2, 2], y: [-2, 2], t: [0, 3]}
  equations: ["u_t - y*u_x + x*u_y = 0"]
  conditions:
    - "u(x, y, 0) = exp(-4*y^2 - 4*(x - 1/2)^2)"
    - "u(-2, y, t) = exp(-4*(y - sin(t)/2)^2 - 4*(-cos(t)/2 - 2)^2)"
    - "u(2, y, t) = exp(-4*(2 - cos(t)/2)^2 - 4*(y - sin(t)/2)^2)"
    - "u(x, -2, t) = exp(-4*(x - cos(t)/2)^2 - 4*(-sin(t)/2 - 2)^2)"
    - "u(x, 2, t) = exp(-4*(2 - sin(t)/2)^2 - 4*(x - cos(t)/2)^2)"
  reference: {u: "exp(-4*(x - cos(t)/2)^2 - 4*(y - sin(t)/2)^2)"}
  tags: [pde, linear, literature-like]
  source: "recalled: the solid-body rotation test"
- name: cubic-klein-gordon-manufactured
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_tt - u_xx + u^3 = -6*t^3*x + 6*t*x^3 - 25*pi^2*x*cos(5*pi*t) + (t^3*x^3 + x*cos(5*pi*t))^3"]
  conditions: ["u(x, 0) = x", "u(0, t) = 0", "u(1, t) = t^3 + cos(5*pi*t)", "u_t(x, 0) = 0"]
  reference: {u: "x*cos(5*pi*t) + x^3*t^3"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Wang, Teng and Perdikaris"
- name: kdv-burgers-bore
  unknowns: ["u(x, t)"]
  domain: {x: [-40, 40], t: [0, 20]}
  equations: ["u_t + u*u_x - u_xx + u_xxx = 0"]
  conditions:
    - "u(x, 0) = -6*tanh(x/10)/25 + 3*sech(x/10)^2/25 + 6/25"
    - "u(-40, t) = 6*tanh(3*t/125 + 4)/25 + 3*sech(3*t/125 + 4)^2/25 + 6/25"
    - "u(40, t) = 6*tanh(3*t/125 - 4)/25 + 3*sech(3*t/125 - 4)^2/25 + 6/25"
    - "u_x(40, t) = 3*tanh(3*t/125 - 4)^2/125 + 3*tanh(3*t/125 - 4)*sech(3*t/125 - 4)^2/125 - 3/125"
  reference: {u: "6*(1 - tanh(x/10 - 3*t/125) + sech(x/10 - 3*t/125)^2/2)/25"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: the KdV-Burgers travelling wave"
- name: barenblatt-profile
  unknowns: ["u(x, t)"]
  domain: {x: [-2, 2], t: [1, 4]}
  equations: ["u_t = 2*u*u_xx + 2*u_x^2"]
  conditions: ["u(x, 1) = 1 - x^2/12", "u(-2, t) = -1/(3*t) + t^(-1/3)", "u(2, t) = -1/(3*t) + t^(-1/3)"]
  reference: {u: "t^(-1/3) - x^2/(12*t)"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Barenblatt's solution, inside its support"
- name: burgers-cole-hopf-mode
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 2]}
  equations: ["u_t + u*u_x = u_xx/20"]
  conditions: ["u(x, 0) = pi*sin(pi*x)/(10*cos(pi*x) + 20)", "u(0, t) = 0", "u(1, t) = 0"]
  reference: {u: "pi*exp(-pi^2*t/20)*sin(pi*x)/(10*(2 + exp(-pi^2*t/20)*cos(pi*x)))"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Wood's solution of Burgers' equation"
- name: logistic-reaction-of-a-bump
  unknowns: ["u(x, t)"]
  domain: {x: [0, "2*pi"], t: [0, 1]}
  equations: ["u_t = 5*u*(1 - u)"]
  conditions: ["u(x, 0) = exp(-8*(x - pi)^2/pi^2)"]
  reference: {u: "1/(1 + (exp(8*(x - pi)^2/pi^2) - 1)*exp(-5*t))"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Krishnapriyan and others, reaction"
- name: navier-stokes-with-suction
  unknowns: ["u(x, y)", "v(x, y)", "p(x, y)"]
  domain: {x: [0, 2], y: [0, 1]}
  equations: ["u*u_x + v*u_y + p_x = (u_xx + u_yy)/5", "u*v_x + v*v_y + p_y = (v_xx + v_yy)/5", "u_x + v_y = 0"]
  conditions:
    - "u(0, y) = -y/2 + 2 - 2*exp(-5*y)"
    - "u(2, y) = -y/2 + 2 - 2*exp(-5*y)"
    - "u(x, 0) = 0"
    - "u(x, 1) = 3/2 - 2*exp(-5)"
    - "v(0, y) = -1"
    - "v(2, y) = -1"
    - "v(x, 0) = -1"
    - "v(x, 1) = -1"
    - "p(0, 0) = 1"
  reference: {u: "2 - 2*exp(-5*y) - y/2", v: "-1", p: "1 - x/2"}
  tags: [pde, system, nonlinear, literature-like]
  source: "recalled: a suction layer under a pressure gradient"
- name: decaying-abc-flow
  unknowns: ["u(x, y, z, t)", "v(x, y, z, t)", "w(x, y, z, t)", "p(x, y, z, t)"]
  domain: {x: [0, "2*pi"], y: [0, "2*pi"], z: [0, "2*pi"], t: [0, 1]}
  equations:
    - "u_t + u*u_x + v*u_y + w*u_z + p_x = (u_xx + u_yy + u_zz)/10"
    - "v_t + u*v_x + v*v_y + w*v_z + p_y = (v_xx + v_yy + v_zz)/10"
    - "w_t + u*w_x + v*w_y + w*w_z + p_z = (w_xx + w_yy + w_zz)/10"
    - "u_x + v_y + w_z = 0"
  conditions:
    - "u(x, y, z, 0) = sin(z) + cos(y)"
    - "v(x, y, z, 0) = sin(x) + cos(z)"
    - "w(x, y, z, 0) = sin(y) + cos(x)"
    - "u(0, y, z, t) = (sin(z) + cos(y))*exp(-t/10)"
    - "u(2*pi, y, z, t) = (sin(z) + cos(y))*exp(-t/10)"
    - "u(x, 0, z, t) = (sin(z) + 1)*exp(-t/10)"
    - "u(x, 2*pi, z, t) = (sin(z) + 1)*exp(-t/10)"
    - "u(x, y, 0, t) = exp(-t/10)*cos(y)"
    - "u(x, y, 2*pi, t) = exp(-t/10)*cos(y)"
    - "v(0, y, z, t) = exp(-t/10)*cos(z)"
    - "v(2*pi, y, z, t) = exp(-t/10)*cos(z)"
    - "v(x, 0, z, t) = (sin(x) + cos(z))*exp(-t/10)"
    - "v(x, 2*pi, z, t) = (sin(x) + cos(z))*exp(-t/10)"
    - "v(x, y, 0, t) = (sin(x) + 1)*exp(-t/10)"
    - "v(x, y, 2*pi, t) = (sin(x) + 1)*exp(-t/10)"
    - "w(0, y, z, t) = (sin(y) + 1)*exp(-t/10)"
    - "w(2*pi, y, z, t) = (sin(y) + 1)*exp(-t/10)"
    - "w(x, 0, z, t) = exp(-t/10)*cos(x)"
    - "w(x, 2*pi, z, t) = exp(-t/10)*cos(x)"
    - "w(x, y, 0, t) = (sin(y) + cos(x))*exp(-t/10)"
    - "w(x, y, 2*pi, t) = (sin(y) + cos(x))*exp(-t/10)"
    - "p(0, y, z, t) = (-sin(y) - sin(z)*cos(y))*exp(-t/5)"
  reference: {u: "(sin(z) + cos(y))*exp(-t/10)", v: "(sin(x) + cos(z))*exp(-t/10)", w: "(sin(y) + cos(x))*exp(-t/10)", p: "-(sin(z)*cos(y) + sin(x)*cos(z) + sin(y)*cos(x))*exp(-t/5)"}
  tags: [pde, system, nonlinear, high-dim, literature-like]
  source: "recalled: the Arnold-Beltrami-Childress flow"
- name: maxwell-cavity-mode
  unknowns: ["E(x, y, t)", "F(x, y, t)", "G(x, y, t)"]
  domain: {x: [0, 1], y: [0, 1], t: [0, 1]}
  equations: ["E_t = G_x - F_y", "F_t = -E_y", "G_t = E_x"]
  conditions:
    - "E(x, y, 0) = sin(pi*x)*sin(pi*y)"
    - "F(x, y, 0) = 0"
    - "G(x, y, 0) = 0"
    - "E(0, y, t) = 0"
    - "E(1, y, t) = 0"
    - "E(x, 0, t) = 0"
    - "E(x, 1, t) = 0"
  reference: {E: "sin(pi*x)*sin(pi*y)*cos(sqrt(2)*pi*t)", F: "-sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)", G: "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)"}
  tags: [pde, system, linear, literature-like]
  source: "recalled: a transverse magnetic cavity mode"
