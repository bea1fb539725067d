# Model-written problems of the kinds in field.yaml (tag field-like) and literature.yaml (tag literature-like).
# The sources were recalled, not opened, and most constants, conditions and domains were chosen here.
# A seeded shuffle within each kind split them into textbook.yaml and holdout.yaml.
# This half may be used for tuning.
- name: three-exponentials
  unknowns: ["x"]
  domain: {x: [0, 5]}
  equations: ["4^x + 6^x = 9^x"]
  reference: {x: "log((1 + sqrt(5))/2)/log(3/2)"}
  tags: [algebraic, nonlinear, field-like]
  source: "recalled: an exponential equation"
- name: cubic-with-three-real-roots
  unknowns: ["x"]
  domain: {x: [1, 2]}
  equations: ["x^3 - 3*x + 1 = 0"]
  reference: {x: "2*cos(2*pi/9)"}
  tags: [algebraic, nonlinear, field-like]
  source: "recalled: the irreducible cubic"
- name: hill-curve-inverted
  unknowns: ["c(y, K)"]
  domain: {y: ["1/10", "9/10"], K: [1, 20]}
  equations: ["c^3/(K^3 + c^3) = y"]
  reference: {c: "K*(y/(1 - y))^(1/3)"}
  tags: [algebraic, nonlinear, parametric, field-like]
  source: "recalled: the Hill equation"
- name: circle-meets-hyperbola
  unknowns: ["x", "y"]
  domain: {x: [4, 5], y: [0, 3]}
  equations: ["x^2 + y^2 = 25", "x*y = 7"]
  reference: {x: "(sqrt(39) + sqrt(11))/2", y: "(sqrt(39) - sqrt(11))/2"}
  tags: [algebraic, system, nonlinear, field-like]
  source: "recalled: a symmetric system"
- name: euler-sturm-liouville
  unknowns: ["y(x)", "lambda"]
  domain: {x: [1, 2], lambda: [5, 40]}
  equations: ["x^2*y'' + x*y' + lambda*y = 0"]
  conditions: ["y(1) = 0", "y(2) = 0", "y'(1) = 1"]
  reference: {y: "log(2)*sin(pi*log(x)/log(2))/pi", lambda: "pi^2/log(2)^2"}
  tags: [ode, linear, eigen, field-like]
  source: "recalled: Haberman, Sturm-Liouville problems"
- name: legendre-second-kind
  unknowns: ["y(x)"]
  domain: {x: ["-9/10", "9/10"]}
  equations: ["(1 - x^2)*y'' - 2*x*y' + 2*y = 0"]
  conditions: ["y(0) = -1", "y'(0) = 0"]
  reference: {y: "x*atanh(x) - 1"}
  tags: [ode, linear, field-like]
  source: "recalled: Legendre's equation of degree 1"
- name: cylindrical-shell-edge
  unknowns: ["w(x)"]
  domain: {x: [0, 6]}
  equations: ["w'''' + 4*w = 4"]
  conditions: ["w(0) = 0", "w'(0) = 0", "w''(0) = 2", "w'''(0) = -4"]
  reference: {w: "1 - exp(-x)*(cos(x) + sin(x))"}
  tags: [ode, linear, field-like]
  source: "recalled: a beam on an elastic foundation"
- name: trace-isotope-with-production
  unknowns: ["m(t)"]
  domain: {t: [0, 10000]}
  equations: ["m' = -m/2000 + 10^(-21)"]
  conditions: ["m(0) = 5*10^(-18)"]
  reference: {m: "(2 + 3*exp(-t/2000))/10^18"}
  tags: [ode, linear, field-like]
  source: "recalled: decay with constant production"
- name: two-boundary-layers
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  parameters: {eps: "1/10000"}
  equations: ["eps*y'' - y = -1"]
  conditions: ["y(0) = 0", "y(1) = 0"]
  reference: {y: "1 - cosh(100*x - 50)/cosh(50)"}
  tags: [ode, linear, field-like]
  source: "recalled: singularly perturbed reaction and diffusion"
- name: rlc-discharge
  unknowns: ["q(t)"]
  domain: {t: [0, "3/10000"]}
  parameters: {L: "1/1000", R: "40", C: "1/2000000"}
  equations: ["L*q'' + R*q' + q/C = 0"]
  conditions: ["q(0) = 0.000006", "q'(0) = 0"]
  reference: {q: "3*exp(-20000*t)*(2*cos(40000*t) + sin(40000*t))/1000000"}
  tags: [ode, linear, field-like]
  source: "recalled: a series RLC circuit"
- name: bessel-order-three-halves
  unknowns: ["y(x)"]
  domain: {x: [1, 12]}
  equations: ["x^2*y'' + x*y' + (x^2 - 9/4)*y = 0"]
  conditions: ["y(pi) = 1/sqrt(pi)", "y'(pi) = -3/(2*pi^(3/2))"]
  reference: {y: "(sin(x)/x - cos(x))/sqrt(x)"}
  tags: [ode, linear, field-like]
  source: "recalled: Bessel's equation of half-integer order"
- name: separable-cubic-under-root
  unknowns: ["y(x)"]
  domain: {x: [-1, 3]}
  equations: ["y' = (3*x^2 + 4*x + 2)/(2*(y - 1))"]
  conditions: ["y(0) = -1"]
  reference: {y: "1 - sqrt(x^3 + 2*x^2 + 2*x + 4)"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Boyce and DiPrima, separable equations"
- name: von-bertalanffy-growth
  unknowns: ["w(t)"]
  domain: {t: [0, 25]}
  equations: ["w' = 3*w^(2/3) - 3*w/5"]
  conditions: ["w(0) = 1"]
  reference: {w: "(5 - 4*exp(-t/5))^3"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: von Bertalanffy growth"
- name: gompertz-growth
  unknowns: ["N(t)"]
  domain: {t: [0, 30]}
  parameters: {r: "1/5", K: "1000"}
  equations: ["N' = r*N*log(K/N)"]
  conditions: ["N(0) = 10"]
  reference: {N: "1000*exp(-log(100)*exp(-t/5))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Gompertz growth"
- name: escape-trajectory
  unknowns: ["r(t)"]
  domain: {t: [0, 10000]}
  parameters: {mu: "400000000000000"}
  equations: ["r'' = -mu/r^2"]
  conditions: ["r(0) = 8000000", "r'(0) = 10000"]
  reference: {r: "8000000*(1 + 3*t/1600)^(2/3)"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: radial flight at escape velocity"
- name: double-well-homoclinic-orbit
  unknowns: ["x(t)"]
  domain: {t: [-4, 4]}
  equations: ["x'' = x - x^3"]
  conditions: ["x(0) = sqrt(2)", "x'(0) = 0"]
  reference: {x: "sqrt(2)/cosh(t)"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: the unforced Duffing oscillator"
- name: ermakov-pinney
  unknowns: ["y(t)"]
  domain: {t: [0, 8]}
  equations: ["y'' + y = 4/y^3"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  reference: {y: "sqrt(1 + 3*sin(t)^2)"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Polyanin and Zaitsev, Ermakov's equation"
- name: exact-equation-ellipse
  unknowns: ["y(x)"]
  domain: {x: [-2, 3]}
  equations: ["2*x - y + (2*y - x)*y' = 0"]
  conditions: ["y(1) = 3"]
  reference: {y: "(x + sqrt(28 - 3*x^2))/2"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: Boyce and DiPrima, exact equations"
- name: electric-double-layer
  unknowns: ["psi(x)"]
  domain: {x: [0, 5]}
  equations: ["psi'' = sinh(psi)"]
  conditions: ["psi(0) = 2*log(3)", "psi'(0) = -8/3"]
  reference: {psi: "2*log((2 + exp(-x))/(2 - exp(-x)))"}
  tags: [ode, nonlinear, field-like]
  source: "recalled: the Gouy-Chapman layer"
- name: logistic-symbolic-rate-and-capacity
  unknowns: ["N(t, r, K)"]
  domain: {t: [0, 10], r: ["1/5", 1], K: [5, 50]}
  equations: ["N_t = r*N*(1 - N/K)"]
  conditions: ["N(0, r, K) = 1"]
  reference: {N: "K/(1 + (K - 1)*exp(-r*t))"}
  tags: [ode, nonlinear, parametric, field-like]
  source: "recalled: logistic growth"
- name: cooling-fin-symbolic
  unknowns: ["T(x, m)"]
  domain: {x: [0, 1], m: ["1/2", 4]}
  equations: ["T_xx = m^2*T"]
  conditions: ["T(0, m) = 1", "T_x(1, m) = 0"]
  reference: {T: "cosh(m*(1 - x))/cosh(m)"}
  tags: [ode, linear, parametric, field-like]
  source: "recalled: a fin with an insulated tip"
- name: integrating-factor-with-erf
  unknowns: ["y(t)"]
  domain: {t: [0, 2]}
  equations: ["y' - 2*t*y = 1"]
  conditions: ["y(0) = 1"]
  reference: {y: "exp(t^2)*(1 + sqrt(pi)*erf(t)/2)"}
  tags: [ode, linear, special, field-like]
  source: "recalled: Boyce and DiPrima, integrating factors"
- name: wave-at-turning-point
  unknowns: ["y(x)"]
  domain: {x: [0, 9]}
  equations: ["y'' + (x - 2)*y = 0"]
  conditions: ["y(2) = 1/(3^(2/3)*gamma(2/3))", "y'(2) = 1/(3^(1/3)*gamma(1/3))"]
  reference: {y: "airyai(2 - x)"}
  tags: [ode, linear, special, field-like]
  source: "recalled: a linear turning point"
- name: decay-chain
  unknowns: ["A(t)", "B(t)", "C(t)"]
  domain: {t: [0, 25]}
  equations: ["A' = -A/2", "B' = A/2 - B/5", "C' = B/5"]
  conditions: ["A(0) = 100", "B(0) = 0", "C(0) = 0"]
  reference: {A: "100*exp(-t/2)", B: "500*(exp(-t/5) - exp(-t/2))/3", C: "100 + 200*exp(-t/2)/3 - 500*exp(-t/5)/3"}
  tags: [ode, system, linear, field-like]
  source: "recalled: Bateman's equations"
- name: spiral-onto-limit-cycle
  unknowns: ["x(t)", "y(t)"]
  domain: {t: [0, 10]}
  equations: ["x' = x - y - x*(x^2 + y^2)", "y' = x + y - y*(x^2 + y^2)"]
  conditions: ["x(0) = 1/2", "y(0) = 0"]
  reference: {x: "cos(t)/sqrt(1 + 3*exp(-2*t))", y: "sin(t)/sqrt(1 + 3*exp(-2*t))"}
  tags: [ode, system, nonlinear, field-like]
  source: "recalled: Boyce and DiPrima, limit cycles"
- name: membrane-with-free-edge
  unknowns: ["u(x, y)", "lambda"]
  domain: {x: [0, 1], y: [0, 3], lambda: [2, 5]}
  equations: ["u_xx + u_yy + lambda*u = 0"]
  conditions: ["u(0, y) = 0", "u_x(1, y) = 0", "u(x, 0) = 0", "u(x, 3) = 0", "u(1, 3/2) = 1"]
  reference: {u: "sin(pi*x/2)*sin(pi*y/3)", lambda: "13*pi^2/36"}
  tags: [pde, linear, eigen, field-like]
  source: "recalled: Haberman, the rectangular membrane"
- name: drifting-pollutant-cloud
  unknowns: ["c(x, t)"]
  domain: {x: [-3, 7], t: [0, 2]}
  equations: ["c_t + 2*c_x = c_xx/10"]
  conditions:
    - "c(x, 0) = exp(-x^2)"
    - "c(-3, t) = exp(-(-2*t - 3)^2/(2*t/5 + 1))/sqrt(2*t/5 + 1)"
    - "c(7, t) = exp(-(7 - 2*t)^2/(2*t/5 + 1))/sqrt(2*t/5 + 1)"
  reference: {c: "exp(-(x - 2*t)^2/(1 + 2*t/5))/sqrt(1 + 2*t/5)"}
  tags: [pde, linear, field-like]
  source: "recalled: advection and diffusion of a Gaussian"
- name: rod-with-unequal-ends
  unknowns: ["u(x, t)"]
  domain: {x: [0, 2], t: [0, 1]}
  equations: ["u_t = u_xx/4"]
  conditions: ["u(x, 0) = 20*x + 5*sin(pi*x) - 3*sin(5*pi*x/2) + 20", "u(0, t) = 20", "u(2, t) = 60"]
  reference: {u: "20 + 20*x + 5*exp(-pi^2*t/4)*sin(pi*x) - 3*exp(-25*pi^2*t/16)*sin(5*pi*x/2)"}
  tags: [pde, linear, field-like]
  source: "recalled: Haberman, nonhomogeneous ends"
- name: telegraph-line
  unknowns: ["u(x, t)"]
  domain: {x: [0, "pi"], t: [0, 4]}
  equations: ["u_tt + 2*u_t = u_xx"]
  conditions: ["u(x, 0) = sin(2*x)", "u_t(x, 0) = 0", "u(0, t) = 0", "u(pi, t) = 0"]
  reference: {u: "exp(-t)*(cos(sqrt(3)*t) + sin(sqrt(3)*t)/sqrt(3))*sin(2*x)"}
  tags: [pde, linear, field-like]
  source: "recalled: Strauss, the damped string"
- name: suddenly-started-plate
  unknowns: ["u(y, t)"]
  domain: {y: [0, "1/100"], t: [1, 20]}
  parameters: {nu: "1/1000000"}
  equations: ["u_t = nu*u_yy"]
  conditions: ["u(y, 1) = erfc(500*y)/10", "u(0, t) = 1/10", "u(1/100, t) = erfc(5/sqrt(t))/10"]
  reference: {u: "erfc(500*y/sqrt(t))/10"}
  tags: [pde, linear, special, field-like]
  source: "recalled: Stokes's first problem"
- name: lightly-damped-fast-oscillator
  unknowns: ["x(t)"]
  domain: {t: [0, 20]}
  equations: ["x'' + 0.2*x' + 10000.01*x = 0"]
  conditions: ["x(0) = 0", "x'(0) = 100"]
  reference: {x: "exp(-t/10)*sin(100*t)"}
  tags: [ode, linear, literature-like]
  source: "recalled: the oscillator benchmark of PINN tutorials"
- name: emden-fowler-gaussian-growth
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' + 2*y'/x = 2*(2*x^2 + 3)*y"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  reference: {y: "exp(x^2)"}
  tags: [ode, linear, literature-like]
  source: "recalled: a Lane-Emden type benchmark"
- name: forced-spring-with-transient
  unknowns: ["u(t)"]
  domain: {t: [0, 16]}
  equations: ["u'' + u' + 1.25*u = 3*cos(t)"]
  conditions: ["u(0) = 2", "u'(0) = 3"]
  reference: {u: "(exp(-t/2)*(22*cos(t) + 14*sin(t)) + 12*cos(t) + 48*sin(t))/17"}
  tags: [ode, linear, literature-like]
  source: "recalled: Boyce and DiPrima, forced vibrations"
- name: lane-emden-five
  unknowns: ["y(x)"]
  domain: {x: [0, 10]}
  equations: ["y'' + 2*y'/x + y^5 = 0"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  reference: {y: "1/sqrt(1 + x^2/3)"}
  tags: [ode, nonlinear, literature-like]
  source: "recalled: Lane-Emden of index 5"
- name: interior-shock-layer
  unknowns: ["y(x)"]
  domain: {x: [-1, 1]}
  equations: ["y''/200 + x*y' = 0"]
  conditions: ["y(-1) = -1", "y(1) = 1"]
  reference: {y: "erf(10*x)/erf(10)"}
  tags: [ode, linear, special, literature-like]
  source: "recalled: Cash's boundary-value test set"
- name: poisson-ridge-10d
  unknowns: ["u(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10)"]
  domain: {x1: [-1, 1], x2: [-1, 1], x3: [-1, 1], x4: [-1, 1], x5: [-1, 1], x6: [-1, 1], x7: [-1, 1], x8: [-1, 1], x9: [-1, 1], x10: [-1, 1]}
  equations:
    - "-(u_x1x1 + u_x2x2 + u_x3x3 + u_x4x4 + u_x5x5 + u_x6x6 + u_x7x7 + u_x8x8 + u_x9x9 + u_x10x10) = (sin((x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10)/10) - 2)/10"
  conditions:
    - "u(-1, x2, x3, x4, x5, x6, x7, x8, x9, x10) = (x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(1, x2, x3, x4, x5, x6, x7, x8, x9, x10) = (x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, -1, x3, x4, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, 1, x3, x4, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, -1, x4, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, 1, x4, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, -1, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, 1, x5, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, x4, -1, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, x4, 1, x6, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, x4, x5, -1, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, x4, x5, 1, x7, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x7/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, -1, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, 1, x8, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x8/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, -1, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x9/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, 1, x9, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x9/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x9/10 + 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, -1, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 - 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 - 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, 1, x10) = (x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + 1/10)^2 + sin(x1/10 + x10/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, -1) = (x1/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)^2 + sin(x1/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 - 1/10)"
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, x9, 1) = (x1/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)^2 + sin(x1/10 + x2/10 + x3/10 + x4/10 + x5/10 + x6/10 + x7/10 + x8/10 + x9/10 + 1/10)"
  reference: {u: "((x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10)/10)^2 + sin((x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10)/10)"}
  tags: [pde, linear, high-dim, literature-like]
  source: "recalled: a high-dimensional PINN benchmark"
- name: black-scholes-barenblatt-8d
  unknowns: ["u(x1, x2, x3, x4, x5, x6, x7, x8, t)"]
  domain: {x1: ["1/2", 2], x2: ["1/2", 2], x3: ["1/2", 2], x4: ["1/2", 2], x5: ["1/2", 2], x6: ["1/2", 2], x7: ["1/2", 2], x8: ["1/2", 2], t: [0, 1]}
  equations:
    - "u_t + 0.08*(x1^2*u_x1x1 + x2^2*u_x2x2 + x3^2*u_x3x3 + x4^2*u_x4x4 + x5^2*u_x5x5 + x6^2*u_x6x6 + x7^2*u_x7x7 + x8^2*u_x8x8) = 0.05*(u - x1*u_x1 - x2*u_x2 - x3*u_x3 - x4*u_x4 - x5*u_x5 - x6*u_x6 - x7*u_x7 - x8*u_x8)"
  conditions:
    - "u(x1, x2, x3, x4, x5, x6, x7, x8, 1) = x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2"
    - "u(1/2, x2, x3, x4, x5, x6, x7, x8, t) = (x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(2, x2, x3, x4, x5, x6, x7, x8, t) = (x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, 1/2, x3, x4, x5, x6, x7, x8, t) = (x1^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, 2, x3, x4, x5, x6, x7, x8, t) = (x1^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, 1/2, x4, x5, x6, x7, x8, t) = (x1^2 + x2^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, 2, x4, x5, x6, x7, x8, t) = (x1^2 + x2^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, 1/2, x5, x6, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x5^2 + x6^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, 2, x5, x6, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x5^2 + x6^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, 1/2, x6, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x6^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, 2, x6, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x6^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, 1/2, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x7^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, 2, x7, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x7^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, x6, 1/2, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x8^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, x6, 2, x8, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x8^2 + 4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, x6, x7, 1/2, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + 1/4)*exp(21/100 - 21*t/100)"
    - "u(x1, x2, x3, x4, x5, x6, x7, 2, t) = (x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + 4)*exp(21/100 - 21*t/100)"
  reference: {u: "exp(21*(1 - t)/100)*(x1^2 + x2^2 + x3^2 + x4^2 + x5^2 + x6^2 + x7^2 + x8^2)"}
  tags: [pde, linear, high-dim, literature-like]
  source: "recalled: Raissi's forward-backward benchmark"
- name: laplace-dipole-outside
  unknowns: ["u(x, y)"]
  domain: {x: [-1, 1], y: [-1, 1]}
  equations: ["u_xx + u_yy = 0"]
  conditions: ["u(-1, y) = (2*y + 2)/((y + 1)^2 + 4)", "u(1, y) = (2*y + 2)/((y + 1)^2 + 16)", "u(x, -1) = 0", "u(x, 1) = 4/((x + 3)^2 + 4)"]
  reference: {u: "2*(1 + y)/((3 + x)^2 + (1 + y)^2)"}
  tags: [pde, linear, literature-like]
  source: "recalled: Elman, Silvester and Wathen, an analytic solution"
- name: vibrating-beam
  unknowns: ["u(x, t)"]
  domain: {x: [0, 1], t: [0, 1]}
  equations: ["u_tt + u_xxxx = 0"]
  conditions: ["u(x, 0) = sin(pi*x) + sin(2*pi*x)/4", "u(0, t) = 0", "u(1, t) = 0", "u_t(x, 0) = 0", "u_xx(0, t) = 0", "u_xx(1, t) = 0"]
  reference: {u: "sin(pi*x)*cos(pi^2*t) + sin(2*pi*x)*cos(4*pi^2*t)/4"}
  tags: [pde, linear, literature-like]
  source: "recalled: a simply supported beam"
- name: clamped-plate
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations:
    - "u_xxxx + 2*u_xxyy + u_yyyy = 24*pi^4*sin(pi*x)^2*sin(pi*y)^2 - 16*pi^4*sin(pi*x)^2*cos(pi*y)^2 - 16*pi^4*sin(pi*y)^2*cos(pi*x)^2 + 8*pi^4*cos(pi*x)^2*cos(pi*y)^2"
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0", "u_x(0, y) = 0", "u_x(1, y) = 0", "u_y(x, 0) = 0", "u_y(x, 1) = 0"]
  reference: {u: "sin(pi*x)^2*sin(pi*y)^2"}
  tags: [pde, linear, literature-like]
  source: "recalled: a manufactured biharmonic benchmark"
- name: fast-periodic-convection
  unknowns: ["u(x, t)"]
  domain: {x: [0, "2*pi"], t: [0, 1]}
  equations: ["u_t + 30*u_x = 0"]
  conditions: ["u(x, 0) = sin(x)", "u(0, t) = u(2*pi, t)"]
  reference: {u: "sin(x - 30*t)"}
  tags: [pde, linear, literature-like]
  source: "recalled: Krishnapriyan and others, convection"
- name: lamb-oseen-vortex
  unknowns: ["v(r, t)"]
  domain: {r: ["1/2", 5], t: [1, 3]}
  equations: ["v_t = v_rr + v_r/r - v/r^2"]
  conditions: ["v(r, 1) = (1 - exp(-r^2/4))/r", "v(1/2, t) = 2 - 2*exp(-1/(16*t))", "v(5, t) = 1/5 - exp(-25/(4*t))/5"]
  reference: {v: "(1 - exp(-r^2/(4*t)))/r"}
  tags: [pde, linear, literature-like]
  source: "recalled: the Lamb-Oseen vortex"
- name: monge-ampere
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["u_xx*u_yy - u_xy^2 = (1 + x^2 + y^2)*exp(x^2 + y^2)"]
  conditions: ["u(0, y) = exp(y^2/2)", "u(1, y) = exp(y^2/2 + 1/2)", "u(x, 0) = exp(x^2/2)", "u(x, 1) = exp(x^2/2 + 1/2)"]
  reference: {u: "exp((x^2 + y^2)/2)"}
  tags: [pde, nonlinear, many, literature-like]
  source: "recalled: the smooth Monge-Ampere benchmark"
- name: allen-cahn-front
  unknowns: ["u(x, t)"]
  domain: {x: [-10, 10], t: [0, 2]}
  equations: ["u_t = u_xx + u - u^3"]
  conditions:
    - "u(x, 0) = tanh(sqrt(2)*x/4)/2 + 1/2"
    - "u(-10, t) = tanh(3*t/4 - 5*sqrt(2)/2)/2 + 1/2"
    - "u(10, t) = tanh(3*t/4 + 5*sqrt(2)/2)/2 + 1/2"
  reference: {u: "(1 + tanh(sqrt(2)*x/4 + 3*t/4))/2"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Polyanin and Zaitsev, the Newell-Whitehead equation"
- name: sine-gordon-kink
  unknowns: ["u(x, t)"]
  domain: {x: [-8, 8], t: [0, 4]}
  equations: ["u_tt - u_xx + sin(u) = 0"]
  conditions:
    - "u(x, 0) = 4*atan(exp(5*x/4))"
    - "u(-8, t) = 4*atan(exp(-3*t/4 - 10))"
    - "u(8, t) = 4*atan(exp(10 - 3*t/4))"
    - "u_t(x, 0) = -3*exp(5*x/4)/(exp(5*x/2) + 1)"
  reference: {u: "4*atan(exp(5*x/4 - 3*t/4))"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: the sine-Gordon kink"
- name: scherk-minimal-surface
  unknowns: ["u(x, y)"]
  domain: {x: [-1, 1], y: [-1, 1]}
  equations: ["(1 + u_y^2)*u_xx - 2*u_x*u_y*u_xy + (1 + u_x^2)*u_yy = 0"]
  conditions: ["u(-1, y) = log(cos(y)/cos(1))", "u(1, y) = log(cos(y)/cos(1))", "u(x, -1) = log(cos(1)/cos(x))", "u(x, 1) = log(cos(1)/cos(x))"]
  reference: {u: "log(cos(y)/cos(x))"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: Scherk's surface"
- name: modified-kdv-soliton
  unknowns: ["u(x, t)"]
  domain: {x: [-8, 8], t: [0, 1]}
  equations: ["u_t + 6*u^2*u_x + u_xxx = 0"]
  conditions:
    - "u(x, 0) = 3*sech(3*x/2)/2"
    - "u(-8, t) = 3*sech(27*t/8 + 12)/2"
    - "u(8, t) = 3*sech(27*t/8 - 12)/2"
    - "u_x(8, t) = 9*tanh(27*t/8 - 12)*sech(27*t/8 - 12)/4"
  reference: {u: "3*sech(3*x/2 - 27*t/8)/2"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: the modified KdV soliton"
- name: regularised-long-wave
  unknowns: ["u(x, t)"]
  domain: {x: [-20, 30], t: [0, 6]}
  equations: ["u_t + u_x + u*u_x - u_xxt = 0"]
  conditions: ["u(x, 0) = sech(x/4)^2", "u(-20, t) = sech(t/3 + 5)^2", "u(30, t) = sech(t/3 - 15/2)^2"]
  reference: {u: "sech(x/4 - t/3)^2"}
  tags: [pde, nonlinear, literature-like]
  source: "recalled: the Benjamin-Bona-Mahony solitary wave"
- name: colliding-stokes-flow
  unknowns: ["u(x, y)", "v(x, y)", "p(x, y)"]
  domain: {x: [-1, 1], y: [-1, 1]}
  equations: ["p_x = u_xx + u_yy", "p_y = v_xx + v_yy", "u_x + v_y = 0"]
  conditions:
    - "u(-1, y) = -20*y^3"
    - "u(1, y) = 20*y^3"
    - "u(x, -1) = -20*x"
    - "u(x, 1) = 20*x"
    - "v(-1, y) = 5 - 5*y^4"
    - "v(1, y) = 5 - 5*y^4"
    - "v(x, -1) = 5*x^4 - 5"
    - "v(x, 1) = 5*x^4 - 5"
    - "p(0, 0) = 0"
  reference: {u: "20*x*y^3", v: "5*x^4 - 5*y^4", p: "60*x^2*y - 20*y^3"}
  tags: [pde, system, linear, literature-like]
  source: "recalled: Elman, Silvester and Wathen, colliding flow"
- name: dark-soliton
  unknowns: ["u(x, t)", "v(x, t)"]
  domain: {x: [-5, 5], t: [0, 2]}
  equations: ["u_t + v_xx/2 - (u^2 + v^2)*v = 0", "v_t - u_xx/2 + (u^2 + v^2)*u = 0"]
  conditions:
    - "u(x, 0) = tanh(x)"
    - "v(x, 0) = 0"
    - "u(-5, t) = -cos(t)*tanh(5)"
    - "u(5, t) = cos(t)*tanh(5)"
    - "v(-5, t) = sin(t)*tanh(5)"
    - "v(5, t) = -sin(t)*tanh(5)"
  reference: {u: "tanh(x)*cos(t)", v: "-tanh(x)*sin(t)"}
  tags: [pde, system, nonlinear, literature-like]
  source: "recalled: the defocusing cubic Schrodinger equation"
