# Model-written statements of classical problems that have no elementary solution, at ordinary textbook settings.
# bench_approximate.py judges them against the SciPy solutions in scipy_solutions.py.
- name: pendulum
  unknowns: ["theta(t)"]
  domain: {t: [0, 10]}
  equations: ["theta'' + sin(theta) = 0"]
  conditions: ["theta(0) = 1", "theta'(0) = 0"]
  tags: [ode, nonlinear]
- name: damped-pendulum
  unknowns: ["theta(t)"]
  domain: {t: [0, 10]}
  equations: ["theta'' + theta'/2 + sin(theta) = 0"]
  conditions: ["theta(0) = 2", "theta'(0) = 0"]
  tags: [ode, nonlinear]
- name: van-der-pol
  unknowns: ["x(t)"]
  domain: {t: [0, 7]}
  equations: ["x'' - (1 - x^2)*x' + x = 0"]
  conditions: ["x(0) = 2", "x'(0) = 0"]
  tags: [ode, nonlinear]
- name: duffing
  unknowns: ["x(t)"]
  domain: {t: [0, 10]}
  equations: ["x'' + x + x^3 = 0"]
  conditions: ["x(0) = 1", "x'(0) = 0"]
  tags: [ode, nonlinear]
- name: mathieu
  unknowns: ["y(t)"]
  domain: {t: [0, "2*pi"]}
  equations: ["y'' + (2 - cos(2*t))*y = 0"]
  conditions: ["y(0) = 1", "y'(0) = 0"]
  tags: [ode, linear]
- name: abel
  unknowns: ["y(t)"]
  domain: {t: [0, 4]}
  equations: ["y' = t - y^3"]
  conditions: ["y(0) = 1"]
  tags: [ode, nonlinear]
- name: lane-emden-three
  unknowns: ["theta(xi)"]
  domain: {xi: [0, "6.8"]}
  equations: ["theta'' + 2*theta'/xi + theta^3 = 0"]
  conditions: ["theta(0) = 1", "theta'(0) = 0"]
  tags: [ode, nonlinear]
- name: isothermal-sphere
  unknowns: ["psi(xi)"]
  domain: {xi: [0, 10]}
  equations: ["psi'' + 2*psi'/xi = exp(-psi)"]
  conditions: ["psi(0) = 0", "psi'(0) = 0"]
  tags: [ode, nonlinear]
- name: blasius
  unknowns: ["f(eta)"]
  domain: {eta: [0, 10]}
  equations: ["f''' + f*f''/2 = 0"]
  conditions: ["f(0) = 0", "f'(0) = 0", "f'(10) = 1"]
  tags: [ode, nonlinear]
- name: hiemenz
  unknowns: ["f(eta)"]
  domain: {eta: [0, 6]}
  equations: ["f''' + f*f'' + 1 - (f')^2 = 0"]
  conditions: ["f(0) = 0", "f'(0) = 0", "f'(6) = 1"]
  tags: [ode, nonlinear]
- name: troesch
  unknowns: ["y(x)"]
  domain: {x: [0, 1]}
  equations: ["y'' = 3*sinh(3*y)"]
  conditions: ["y(0) = 0", "y(1) = 1"]
  tags: [ode, nonlinear]
- name: radiating-fin
  unknowns: ["T(x)"]
  domain: {x: [0, 1]}
  equations: ["T'' = 4*T^4"]
  conditions: ["T(0) = 1", "T'(1) = 0"]
  tags: [ode, nonlinear]
- name: lotka-volterra
  unknowns: ["x(t)", "y(t)"]
  domain: {t: [0, 7]}
  equations: ["x' = x - x*y", "y' = x*y - y"]
  conditions: ["x(0) = 2", "y(0) = 1"]
  tags: [ode, system, nonlinear]
- name: sir-epidemic
  unknowns: ["S(t)", "I(t)"]
  domain: {t: [0, 80]}
  equations: ["S' = -0.3*S*I", "I' = 0.3*S*I - 0.1*I"]
  conditions: ["S(0) = 0.99", "I(0) = 0.01"]
  tags: [ode, system, nonlinear]
- name: torsion-of-a-square-bar
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations: ["-u_xx - u_yy = 2"]
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0"]
  tags: [pde, linear]
- name: poisson-two-gaussians
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations:
    - "-u_xx - u_yy = exp(-50*((x - 0.3)^2 + (y - 0.8)^2)) + exp(-50*((x - 0.7)^2 + (y - 0.2)^2))"
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0"]
  tags: [pde, linear]
- name: poisson-three-gaussians
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations:
    - "-u_xx - u_yy = exp(-50*((x - 0.3)^2 + (y - 0.8)^2)) + exp(-50*((x - 0.7)^2 + (y - 0.8)^2)) + exp(-50*((x - 0.5)^2 + (y - 0.2)^2))"
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0"]
  tags: [pde, linear]
- name: poisson-four-gaussians
  unknowns: ["u(x, y)"]
  domain: {x: [0, 1], y: [0, 1]}
  equations:
    - "-u_xx - u_yy = exp(-50*((x - 0.3)^2 + (y - 0.8)^2)) + exp(-50*((x - 0.7)^2 + (y - 0.2)^2)) + exp(-50*((x - 0.5)^2 + (y - 0.2)^2)) + exp(-50*((x - 0.4)^2 + (y - 0.6)^2))"
  conditions: ["u(0, y) = 0", "u(1, y) = 0", "u(x, 0) = 0", "u(x, 1) = 0"]
  tags: [pde, linear]
