# Formulas from outside physics for jobs/bench_regression.py: standard forms, with model-chosen constants and ranges.
- {name: michaelis_menten, formula: "4.7*s/(1.9 + s)", ranges: {s: [0.1, 20]}}
- {name: hill, formula: "3.2*s**2.7/(5.1 + s**2.7)", ranges: {s: [0.1, 8]}}
- {name: competitive_inhibition, formula: "v*s/(k*(1 + i/0.8) + s)", ranges: {v: [1, 5], s: [0.1, 9], k: [1, 3], i: [0, 4]}}
- {name: logistic_growth, formula: "80/(1 + 14*exp(-0.6*t))", ranges: {t: [0, 15]}}
- {name: gompertz, formula: "12*exp(-3.5*exp(-0.4*t))", ranges: {t: [0, 12]}}
- {name: ricker, formula: "n*exp(r*(1 - n/k))", ranges: {n: [1, 9], r: [0.5, 2], k: [4, 8]}}
- {name: two_compartments, formula: "5*(exp(-0.2*t) - exp(-1.3*t))", ranges: {t: [0, 12]}}
- {name: cobb_douglas, formula: "1.4*k**0.31*l**0.64", ranges: {k: [1, 50], l: [1, 20]}}
- {name: ces_production, formula: "(0.4*sqrt(k) + 0.6*sqrt(l))**2", ranges: {k: [1, 9], l: [1, 9]}}
- {name: order_quantity, formula: "sqrt(2*d*s/h)", ranges: {d: [100, 900], s: [5, 50], h: [1, 4]}}
- {name: compound_interest, formula: "p*(1 + r)**n", ranges: {p: [1, 9], r: [0.01, 0.2], n: [1, 20]}}
- {name: queue_length, formula: "a**2/(m*(m - a))", ranges: {a: [1, 4], m: [5, 9]}}
- {name: seasonal_trend, formula: "3 + 0.4*t + 1.7*sin(2.3*t + 0.6)", ranges: {t: [0, 10]}}
- {name: damped_cycle, formula: "2.5*exp(-0.3*t)*cos(3.1*t + 0.4)", ranges: {t: [0, 8]}}
- {name: logit_choice, formula: "1/(1 + exp(0.5 - 1.2*a + 0.7*b))", ranges: {a: [-3, 3], b: [-3, 3]}}
- {name: entropy, formula: "-p*log(p) - q*log(q)", ranges: {p: [0.02, 1], q: [0.02, 1]}}
- {name: nguyen_4, formula: "x**6 + x**5 + x**4 + x**3 + x**2 + x", ranges: {x: [-1, 1]}}
- {name: nguyen_5, formula: "sin(x**2)*cos(x) - 1", ranges: {x: [-1, 1]}}
- {name: nguyen_7, formula: "log(x + 1) + log(x**2 + 1)", ranges: {x: [0, 2]}}
- {name: nguyen_9, formula: "sin(x) + sin(y**2)", ranges: {x: [-1, 1], y: [-1, 1]}}
- {name: rosenbrock, formula: "(1 - x)**2 + 100*(y - x**2)**2", ranges: {x: [-2, 2], y: [-1, 3]}}
- {name: keijzer_14, formula: "8/(2 + x**2 + y**2)", ranges: {x: [-3, 3], y: [-3, 3]}}
- {name: kotanchek, formula: "exp(-(x - 1)**2)/(1.2 + (y - 2.5)**2)", ranges: {x: [0.3, 4], y: [0.3, 4]}}
- name: friedman_1
  formula: "10*sin(pi*a*b) + 20*(c - 0.5)**2 + 10*d + 5*e"
  ranges: {a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1], e: [0, 1]}
