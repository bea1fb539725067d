"""True solutions that are hard to accept, and wrong ones that are hard to refuse.

A line is `relations | ranges | solution`. The first relation is the equation, and the rest are conditions.
"""

import pytest

from ses_ray.deadline import Deadline
from ses_ray.problem import parse_solution, parse_spec
from ses_ray.verify.proof import judge

TRUE = """
x*y'' + 2*y' + x*y = 0; y(0) = 1; y'(0) = 0 | x=0..3 | y = sin(x)/x
y'' + 2*y'/x + y = 0; y(0) = 1; y'(0) = 0 | x=0..pi | y = sin(x)/x
x*y'' + 2*y' + x*y = 0; y(0) = 1; y'(0) = 0 | x=-2..3 | y = sin(x)/x
x*y'' + 2*y' + x*y = 0; y(1) = sin(1) | x=-2..3 | y = sin(x)/x
y'' + 2*y'/r = -4*exp(-r^2)/sqrt(pi); y(0) = 2/sqrt(pi); y'(0) = 0 | r=0..3 | y = erf(r)/r
x^2*y'' + 2*x*y' + (x^2 - 2)*y = 0; y(0) = 0; y'(0) = 1/3 | x=0..5 | y = sin(x)/x^2 - cos(x)/x
x^2*y' + 2*x*y = sin(x); y(0) = 1/2 | x=0..3 | y = (1 - cos(x))/x^2
y*(1 - cos(x)) = x^2; y(0) = 2 | x=0..3 | y = x^2/(1 - cos(x))
y*(x - sin(x)) = x^3; y(0) = 6 | x=0..3 | y = x^3/(x - sin(x))
y*(exp(x) - 1) = x; y(0) = 1; y'(0) = -1/2 | x=0..3 | y = x/(exp(x) - 1)
y*(exp(x) - 1) = x; y(0) = 1 | x=-1..3 | y = x/(exp(x) - 1)
y' = log(x) + 1; y(0) = 0 | x=0..2 | y = x*log(x)
y' = y*(log(x) + 1); y(0) = 1 | x=0..2 | y = x^x
y' = log((1 - x)/x); y(0) = 0; y(1) = 0 | x=0..1 | y = -x*log(x) - (1 - x)*log(1 - x)
(x - 1)*y' + y = 1/x; y(1) = 1 | x=1..2 | y = log(x)/(x - 1)
2*y*y' = 1; y(0) = 0 | x=0..4 | y = sqrt(x)
y' = 1/(2*y); y(0) = 0 | x=0..4 | y = sqrt(x)
7*x*y' = y; y(0) = 0 | x=0..4 | y = x^(1/7)
x*y' = sqrt(2)*y; y(0) = 0 | x=0..4 | y = x^sqrt(2)
y' = -x/y; y(1) = 0 | x=-1..1 | y = sqrt(1 - x^2)
y' = -x/y; y(sqrt(2)) = 0 | x=0..sqrt(2) | y = sqrt(2 - x^2)
2*y*y' = 1 - 2*x; y(0) = 0; y(1) = 0 | x=0..1 | y = sqrt(x - x^2)
2*y*y' = cos(x); y(0) = 0; y(pi) = 0 | x=0..pi | y = sqrt(sin(x))
y' = 1/sqrt(1 - x^2); y(1) = pi/2 | x=-1..1 | y = asin(x)
y' = sqrt(1 - y^2); y(0) = 0 | x=0..pi/2 | y = sin(x)
y' = sqrt(y^2 - 1); y(0) = 1 | x=0..2 | y = cosh(x)
y' = sqrt(1 - y^2); y(0) = 1 | x=0..1 | y = 1
y' = 1/sqrt(x^2 - 1); y(1) = 0 | x=1..2 | y = acosh(x)
y' = 1/sqrt(x^2 - 1); y(1) = 0 | x=1..2 | y = log(x + sqrt(x^2 - 1))
y' = 2*sqrt(y); y(0) = 0 | x=0..2 | y = x^2
y' = 2*sqrt(y); y(0) = 0 | x=0..2 | y = 0
y' = 3*y^(2/3); y(0) = 0 | x=0..2 | y = x^3
x^2*y' = y; y(0) = 0 | x=0..2 | y = exp(-1/x)
(1 + x^2)*y' = -1; y(0) = pi/2 | x=0..2 | y = atan(1/x)
(1 + x^2)*y' = -1; y(0) = pi/2 | x=0..2 | y = acot(x)
x*y' = sin(x); y(0) = 0; y'(0) = 1 | x=0..9 | y = Si(x)
y*exp(y) = x; y'(0) = 1 | x=0..2 | y = LambertW(x)
y*exp(y) = x; y(-1/e) = -1 | x=-1/e..2 | y = LambertW(x)
x^2*y'' + x*y' + (x^2 - 1/9)*y = 0; y(0) = 0 | x=0..9 | y = besselj(1/3, x)
y'' + y'/x + y = 0; y(0) = 1; y'(0) = 0 | x=0..30 | y = besselj(0, x)
y'' + x*y = 0; y(0) = 0 | x=0..4 | y = sqrt(x)*besselj(1/3, 2*x^(3/2)/3)
y' = 1 + y^2 - y/x; y(0) = 0 | x=0..2 | y = besselj(1, x)/besselj(0, x)
y' = 1 - y^2 - y/x; y(0) = 0 | x=0..20 | y = besseli(1, x)/besseli(0, x)
y' = y^2 - 1 - y/x | x=1/10..20 | y = besselk(1, x)/besselk(0, x)
y' = x - y^2 | x=-2..9 | y = airyaiprime(x)/airyai(x)
y' = 1 + y^2; y(0) = 0 | x=0..157/100 | y = tan(x)
y' = -1 - y^2; y(pi/2) = 0 | x=1/100..3 | y = cot(x)
y'' = 6*abs(x); y(0) = 0; y'(0) = 0 | x=-1..2 | y = abs(x)^3
y' = abs(x); y(0) = 0 | x=-1..2 | y = x^2*sign(x)/2
y' = abs(x^2 - 1); y(1) = 0 | x=0..2 | y = abs(x - 1)*(x - 1)*(x + 2)/3
y' = abs(sin(x)); y(pi) = 0 | x=1..5 | y = sign(x - pi)*(1 + cos(x))
y^2 = x^2 | x=-1..2 | y = abs(x)
y' = 1; y'(0) = 1 | x=0..2 | y = abs(x)
y' = -y*abs(y); y(0) = 1 | x=0..2 | y = 1/(1 + x)
y' = 1; y(0) = 0 | x=0..pi | y = acos(cos(x))
y*(x^2 - 2*x + 1 + 10^(-20)) = 1 | x=0..3 | y = 1/(x^2 - 2*x + 1 + 10^(-20))
y' = -10^6*(y - cos(x)) - sin(x); y(0) = 2 | x=0..10 | y = cos(x) + exp(-10^6*x)
y' = -2*10^12*(x - 1/3)*y; y(1/3) = 1 | x=0..1 | y = exp(-10^12*(x - 1/3)^2)
y'' = 2000*y'; y(0) = 0; y(1) = 1 | x=0..1 | y = (exp(2000*x) - 1)/(exp(2000) - 1)
y'' = 4*10^6*y; y(0) = 1; y'(1) = 0 | x=0..1 | y = cosh(2000*(1 - x))/cosh(2000)
y' = 10^5*(1 - y^2); y(0) = 0 | x=-1..1 | y = tanh(10^5*x)
y' = 10^4*y*(1 - y); y(0) = 1/2; y(1) = 1/2 + tanh(5000)/2 | x=-1..1 | y = 1/(1 + exp(-10^4*x))
y' = -y; y(0) = 1 | x=0..10^9 | y = exp(-x)
y' = -y; y(0) = 1 | x=0..200 | y = cosh(x) - sinh(x)
y'' = -10^40*y; y(0) = 0 | x=0..10^(-20) | y = sin(10^20*x)
y' = 1/(2*y); y(0) = 0 | x=1..4 | y = sqrt(x)
y*sin(x) = cos(x) | x=1..2 | y = 1/tan(x)
y' = y[-x]; y(0) = 1 | x=-1..1 | y = cos(x) + sin(x)
u_t = u_xx; u(0, t) = 0; u(x, 0) = 1 | x=0..2, t=0..1 | u = erf(x/(2*sqrt(t)))
u_t = u_xx; u(x, 0) = sign(x) | x=-1..2, t=0..1 | u = erf(x/(2*sqrt(t)))
u_t = u_xx; u(x, 0) = 0 | x=1..2, t=0..1 | u = exp(-x^2/(4*t))/sqrt(t)
u_t = u_xx; u(x, 0) = 0; u_x(0, t) = -1 | x=0..2, t=0..1 | u = 2*sqrt(t/pi)*exp(-x^2/(4*t)) - x*erfc(x/(2*sqrt(t)))
u_t + u_x = u_xx; u(x, 0) = 0; u(0, t) = 2 | x=0..2, t=0..3 | u = erfc((x-t)/sqrt(4*t)) + exp(x)*erfc((x+t)/sqrt(4*t))
u_t = u_xx/10^4; u(0, t) = 0; u(x, 0) = 1 | x=0..2, t=0..1 | u = erf(50*x/sqrt(t))
u_tt = u_xx; u(x, 0) = 2*abs(x)^3; u_t(x, 0) = 0 | x=-1..1, t=0..1 | u = abs(x - t)^3 + abs(x + t)^3
u_t = u_xx + u_yy; u(x, y, 0) = 1 | x=0..1, y=0..1, t=0..1 | u = erf(x/sqrt(4*t))*erf(y/sqrt(4*t))
u_t = k*u_xx; u(x, 0, k) = 0; u(0, t, k) = 1 | x=0..1, t=0..1, k=1/2..2 | u = erfc(x/sqrt(4*k*t))
u_t = u_xx; u(x, 0) = abs(x) | x=-1..1, t=0..1 | u = x*erf(x/sqrt(4*t)) + 2*sqrt(t/pi)*exp(-x^2/(4*t))
u_tt = u_xx + 2*u_x/x; u(0, t) = 2*cos(t) | x=0..2, t=0..3 | u = (sin(t + x) - sin(t - x))/x
u_xx + u_yy = 0; u(x, 0) = 0; u(0, y) = pi/2 | x=0..1, y=0..1 | u = atan(y/x)
u_x^2 + u_y^2 = 1; u(x, 0) = x | x=0..1, y=0..1 | u = sqrt(x^2 + y^2)
u_xx + u_yy + u = 0; u(0, 0) = 1 | x=-1..1, y=-1..1 | u = besselj(0, sqrt(x^2 + y^2))
u_xx + u_yy + u_zz + u = 0 | x=0..1, y=0..1, z=0..1 | u = sin(sqrt(x^2 + y^2 + z^2))/sqrt(x^2 + y^2 + z^2)
u_xx + u_yy = 9*sqrt(x^2 + y^2) | x=-1..1, y=-1..1 | u = (x^2 + y^2)^(3/2)
u^2 = 2 - x^2 - y^2; u(1, 1) = 0 | x=0..1, y=0..1 | u = sqrt(2 - x^2 - y^2)
u^2 = 2 - x^2 - y^2 | x=-1..1, y=-1..1 | u = sqrt(2 - x^2 - y^2)
x*u_x = n*u; u(0, n) = 0; u(1, n) = 1 | x=0..2, n=1..3 | u = x^n
u_t + k*u = 1; u(0, k) = 0 | t=0..2, k=0..3 | u = (1 - exp(-k*t))/k
u_tt + k^2*u = 0; u(0, k) = 0; u_t(0, k) = 1 | t=0..2, k=-1..3 | u = sin(k*t)/k
u_t = -u; u(x, 0) = abs(x) | x=-1..1, t=0..1 | u = abs(x)*exp(-t)
u_t + u_x = 0; u(x, 0) = x*abs(x) | x=-1..1, t=0..1 | u = (x - t)*abs(x - t)
u_t + u_x = 0; u(x, 0) = 0; u(0, t) = t^2 | x=0..1, t=0..1 | u = (t - x + abs(t - x))^2/4
sqrt(x - 1) = 0 | | x = 1
sqrt(sin(x)) = 0 | x=3..4 | x = pi
x^2 = 3 + 2*sqrt(2) | x=0..sqrt(3 + 2*sqrt(2)) | x = 1 + sqrt(2)
exp(x) = 10^(-300) | | x = -300*log(10)
"""

WRONG = """
y' = y; y(0) = 1 | x=0..1 | y = exp(x) + exp(-200)
y' = y; y(0) = 1 | x=0..1 | y = exp(x)*(1 + exp(-9000))
y' = y; y(0) = 1 + exp(-9000) | x=0..1 | y = exp(x)
y' = y + exp(-2000*x - 2000); y(0) = 1 | x=0..1 | y = exp(x)
y' = y + exp(-10^12*(x - 1/3)^2); y(0) = 1 | x=0..1 | y = exp(x)
y' = y + exp(-10^80*(x - 1/3)^2); y(0) = 1 | x=0..1 | y = exp(x)
y' = y + exp(-exp(900*x + 9)); y(0) = 1 | x=0..1 | y = exp(x)
y' = y; y(0) = 1 | x=0..1 | y = exp(x) + x*exp(-10^12*(x - 1/3)^2)
y' = y; y(0) = 1 | x=0..1 | y = exp(x) + x/cosh(10^9*(x - 1/3))
y' = 0; y(0) = 1 | x=0..1 | y = tanh(10^9*(1 + x))
y' = tanh(10^9*(1 + x)); y(0) = 0 | x=0..1 | y = x
y' = erf(1000 + x); y(0) = 0 | x=0..1 | y = x
y' = erfc(-1000 - x); y(0) = 0 | x=0..1 | y = 2*x
y' = 1 + airyai(1000 + x); y(0) = 0 | x=0..1 | y = x
y' = 1 + (x/2)^900; y(0) = 0 | x=0..1 | y = x
y' = cos(10^(-300)*x); y(0) = 0 | x=0..1 | y = x
y' = 1 + sin(2^70*pi*x); y(0) = 0 | x=0..1 | y = x
y' = y; y(0) = 1 | x=0..10^(-90) | y = 1 + x + x^2/2
y' = y; y(0) = 1 | x=0..1 | y = exp(x) + sin(10^(-90)*x) - 10^(-90)*x
y' = 0; y(0) = 0 | x=0..1 | y = 1 - tanh(10^3*(x + 1))
y' = -y; y(0) = 1 | x=0..1 | y = exp(-10^9*x)
y' = 1 + y^2; y(0) = 0 | x=0..158/100 | y = tan(x)
y' = 1 + y^2; y(0) = 0 | x=0..pi/2 | y = tan(x)
y' = 1 + y^2; y(0) = 0 | x=0..pi/2 + 10^(-60) | y = tan(x)
y' = y^2; y(0) = 1 | x=0..1 | y = 1/(1 - x)
y' = y^2; y(0) = 1 | x=0..1 + 10^(-90) | y = 1/(1 - x)
y' = y^2; y(2) = -1 | x=0..1/2 | y = 1/(1 - x)
y'' = 6*y^2; y(0) = 1 | x=0..2 | y = 1/(1 - x)^2
y*(x^2 - 2*x + 1 - 10^(-40)) = 1 | x=0..3 | y = 1/(x^2 - 2*x + 1 - 10^(-40))
y*(1 + cos(x)) = 1 | x=0..4 | y = 1/(1 + cos(x))
y*(x - cos(x))^2 = 1 | x=0..4 | y = 1/(x - cos(x))^2
x*y' = 1; y(1) = 0 | x=0..1 | y = log(x)
x*y' = x + exp(-300) | x=0..1 | y = x + exp(-300)*log(x)
x*y = sin(x) + 10^(-99) | x=0..1 | y = (sin(x) + 10^(-99))/x
x*y = sin(x) + 10^(-99) | x=-1..1 | y = (sin(x) + 10^(-99))/x
x*log(x)*y' = 1 | x=0..1/2 | y = log(-log(x))
x^2*y' = -cos(1/x) | x=0..1 | y = sin(1/x)
x*y' = exp(x) | x=-1..2 | y = Ei(x)
x*y'' + y' + x*y = 0 | x=0..2 | y = bessely(0, x)
y = gamma(x) | x=-1/1000..2 | y = gamma(x)
y = gamma(x) | x=-1001/1000..-1/2 | y = gamma(x)
x*y'' + 2*y' + x*y = 0; y(0) = 1 + 10^(-99) | x=0..3 | y = sin(x)/x
x*y'' + 2*y' + x*y = 0; y'(0) = exp(-200) | x=0..3 | y = sin(x)/x
y'' + 2*y'/x + y = 0; y(0) = 1 | x=-1..1 | y = sin(x)/x
x^2*y' = y; y(1) = 1/e | x=-1..2 | y = exp(-1/x)
2*y*y' = 1; y(1) = 1 | x=-10^(-50)..4 | y = sqrt(x)
2*y*y' = 1; y'(0) = 0 | x=0..4 | y = sqrt(x)
y^3 = x | x=-10^(-9)..4 | y = x^(1/3)
y' = 1/sqrt(1 - x^2) | x=0..1 + 10^(-70) | y = asin(x)
y' = sqrt(1 - y^2); y(0) = 0 | x=0..pi/2 + 10^(-9) | y = sin(x)
y' = sqrt(y^2 - 1); y(0) = 1 | x=-10^(-12)..2 | y = cosh(x)
y' = 2*sqrt(y); y(1) = 1 | x=-10^(-40)..2 | y = x^2
y' = 2*sqrt(y); y(0) = 0 | x=0..2 | y = -exp(-900)
y' = 1; y(0) = 0 | x=0..pi + 10^(-30) | y = acos(cos(x))
y' = 1; y(0) = 0 | x=0..pi/2 + 10^(-30) | y = atan(tan(x))
y' = 1; y(0) = 0 | x=0..5 | y = atan(tan(x))
y' = 1; y(0) = 0 | x=0..pi/2 + 10^(-9) | y = asin(sin(x))
y' = 1/(2 + cos(x)); y(0) = 0 | x=0..4 | y = 2*atan(tan(x/2)/sqrt(3))/sqrt(3)
(1 + x^2)*y' = -1; y(1) = pi/4 | x=-1..2 | y = atan(1/x)
(1 + x^2)*y' = -1; y(1) = pi/4 | x=-1..2 | y = acot(x)
y' = 1; y(1) = 1 | x=-10^(-30)..2 | y = abs(x)
y' = 1; y(2) = 1 | x=1 - 10^(-30)..2 | y = sqrt(x^2 - 2*x + 1)
y' = abs(x); y(1) = 1/2 | x=-10^(-30)..2 | y = x^2/2
y' = abs(sin(x)); y(0) = 0 | x=0..pi + 10^(-30) | y = 1 - cos(x)
y' = abs(x - cos(x)) | x=739/1000..2 | y = x^2/2 - sin(x)
y' = abs((x - 1)^2 - 10^(-40)) | x=0..3 | y = (x - 1)^3/3 - 10^(-40)*x
y'^2 = 1; y(-1) = 1; y(1) = 1 | x=-1..1 | y = abs(x)
y'' = 0; y(-1) = 1; y(1) = 1 | x=-1..1 | y = abs(x)
y'' = 0; y(0) = 0; y(1) = 1 | x=0..1 | y = x + exp(-200)*(abs(2*x - 1) - 1)
y''' = 0 | x=-1..1 | y = x*abs(x)
y' = 0; y(-1) = -1; y(1) = 1 | x=-1..1 | y = sign(x)
y' = 0; y(-1) = -1; y(1) = 1 | x=-1..1 | y = x/abs(x)
y' = 0; y(1) = 1 | x=-1..1 | y = sign(x)^2
y' = sign(x)^2 | x=-1..1 | y = x
y^2 = 1; y'(0) = 0 | x=0..1 | y = sign(x)
y'^2 = 1; y'(0) = 0 | x=0..1 | y = abs(x)
y' = x/x | x=-1..2 | y = x
y' = sqrt(x)^2 | x=-10^(-20)..2 | y = x^2/2
y' = exp(log(x)) | x=-10^(-20)..2 | y = x^2/2
y'/y = 1/x | x=-1..2 | y = x
y'/y = y/y | x=0..2 | y = 0
y^2 = -1 | x=0..2 | y = sqrt(-1 - x) / sqrt(1 + x)
y' = 1 + abs(y[x/2]) - y[x/2] | x=-10^(-20)..2 | y = x
u_t = u_xx | x=-1..2, t=0..1 | u = exp(-x^2/(4*t))/sqrt(t)
u_t = u_xx; u(x, 0) = 0 | x=0..2, t=0..1 | u = exp(-x^2/(4*t))/sqrt(t)
u_t = u_xx; u(x, 0) = 0 | x=0..2, t=0..1 | u = x*exp(-x^2/(4*t))/t^(3/2)
u_t = u_xx; u(x, 0) = 0 | x=0..2, t=0..1 | u = exp(-(x - 1/3)^2/(4*t))/sqrt(t)
u_t = u_xx; u(x, 0) = 0 | x=0..2, t=0..1 | u = exp(-x^2/(4*t) + x/(2*t) - 1/(4*t))/sqrt(t)
u_t + u_x = u_xx; u(x, 0) = 0 | x=-1..2, t=0..1 | u = exp(-(x - t)^2/(4*t))/sqrt(t)
u_t = u_xx; u(x, 0) = 1 | x=-10^(-9)..2, t=0..1 | u = erf(x/(2*sqrt(t)))
u = erf((x - cos(x))/t); u(x, 0) = 1 | x=739/1000..2, t=0..1 | u = erf((x - cos(x))/t)
u_t = 2*u_xx; u(x, y, 0) = 1 | x=0..1, y=-1..10^(-9), t=0..1 | u = erf((x - y)/sqrt(8*t))
u_t = 2*u_xx | x=0..1, y=0..2, t=0..1 | u = exp(-(x - y)^2/(8*t))/sqrt(t)
u_t = 2*u_xx | x=0..1, y=0..2, t=0..1 | u = exp(-(x + (y - cos(y))^2)^2/(8*t))/sqrt(t)
u_t = u_xx/10^4 | x=0..2, t=0..1 | u = exp(-2500*x^2/t)/sqrt(t)
u^2 = x^2 + t; u(x, 0) = x | x=-10^(-9)..2, t=0..1 | u = sqrt(x^2 + t)
u^2 = (x - cos(x))^2 + t; u(x, 0) = x - cos(x) | x=739/1000..2, t=0..1 | u = sqrt((x - cos(x))^2 + t)
u*(x^2 + t) = 1 | x=-1..2, t=0..1 | u = 1/(x^2 + t)
u*((x - cos(x))^2 + t) = 1 | x=0..2, t=0..1 | u = 1/((x - cos(x))^2 + t)
u*((x - y)^2 + t) = 1 | x=0..1, y=0..1, t=0..1 | u = 1/((x - y)^2 + t)
u*(x^2 + y^4)^2 = x*y^5 | x=0..1, y=0..1 | u = x*y^5/(x^2 + y^4)^2
u*(x^2 + y^10) = x*y^4 | x=0..1, y=0..1 | u = x*y^4/(x^2 + y^10)
u*(x + y)*(x + z) = x | x=0..1, y=0..1, z=0..1 | u = x/((x + y)*(x + z))
u = abs(1/(x*y) - 10^40) | x=0..1, y=0..1 | u = 10^40 - 1/(x*y)
u*x*y = abs(1/(x*y) - 10^40)*x*y + 1 | x=0..1, y=0..1 | u = 10^40
u^2 = x^2 + y^2; u(x, 0) = x | x=-10^(-9)..1, y=0..1 | u = sqrt(x^2 + y^2)
u_xx + u_yy = 0 | x=0..1, y=0..1 | u = log(x^2 + y^2)
u_xx + u_yy = 0 | x=-1..1, y=-1..1 | u = log((x - 1/3)^2 + (y - 1/7)^2)
u_xx + u_yy = 0 | x=-1..1, y=-1..1 | u = x*y/(x^2 + y^2)^2
u_xx + u_yy = 0 | x=-1..1, y=1/2..1 | u = atan(y/x)
u_x^2 + u_y^2 = 1 | x=-1..1, y=-1..1 | u = sqrt(x^2 + y^2)
x*u_x + y*u_y = 0 | x=-1..1, y=-1..1 | u = x*y/(x^2 + y^2)
x*u_x = n*u | x=0..2, n=-10^(-9)..3 | u = x^n
x*u_x = ((n - 1)^2 - 10^(-9))*u | x=0..2, n=0..3 | u = x^((n - 1)^2 - 10^(-9))
u_t + u_x = 0 | x=-1..1, t=0..1 | u = abs(x - t)
u_t + u_x = 0 | x=-1..1, t=0..1 | u = sign(x - t)
u_tt = u_xx | x=-1..1, t=0..1 | u = (x - t)*abs(x - t)
u_t + u_x = 0; u(x, 0) = x^2 | x=-10^(-9)..1, t=0..1 | u = (x - t)*abs(x - t)
u_t + u_x = 0; u(x, 1/2) = (x - 1/2)^2 | x=4999/10000..1, t=0..1 | u = (x - t)*abs(x - t)
u_t + u_x = 0 | x=-1..1, t=0..1 | u = abs(x - t) + exp(-300)*abs(2*x - 2*t) - abs(3*x - 3*t)/3
u_x = 1 | x=0..1, t=-1..10^(-9) | u = abs(x - t)
u_x = abs(x - t) | x=0..1, t=-1..10^(-9) | u = (x - t)^2/2
u_t + u*u_x = 0; u(x, 0) = -x | x=-1..1, t=0..1 | u = x/(t - 1)
u_t = u_xx + exp(-2000*(x + t + 1)) | x=0..1, t=0..1 | u = exp(x + t)
u_t = u_xx; u(x, 0) = exp(x) + exp(-10^9*(x - 1/3)^2) | x=0..1, t=0..1 | u = exp(x + t)
exp(-x) = 0 | | x = 10^9
exp(-x) = 0 | | x = 10^300
1/x = 0 | | x = exp(2000)
tanh(x) = 1 | | x = 10^4
erf(x) = 1 | | x = 90
atan(x) = pi/2 | | x = 10^300
x^2 = 2 | | x = (1 + (1 - sqrt(2))^900)*sqrt(2)
x^2 = 1 | x=0..2 | x = -1
x^2 = 1 | x=0..1 - exp(-500) | x = 1
x*(x - 1)/(x - 1) = 1 | | x = 1
sin(x)/x = 1 | | x = 0
x*log(x) = 0 | | x = 0
cos(x)*tan(x) = 1 | | x = pi/2
sqrt(x)^2 = -exp(-500) | | x = -exp(-500)
sqrt(x - 1)*(x - 1 + exp(-500)) = 0 | | x = 1 - exp(-500)
sin(x) = 0 | | x = log(640320^3 + 744)/sqrt(163)
"""


def verdict_of(line):
    relations, ranges, text = (part.strip() for part in line.split("|"))
    equation, *conditions = relations.split(";")
    domain = {name.strip(): ends.split("..") for name, ends in (r.split("=") for r in ranges.split(",") if r)}
    name = text.split()[0]
    arguments = ", ".join(variable for variable in domain if variable != name)
    unknown = f"{name}({arguments})" if arguments else name
    spec = {"name": "trap", "unknowns": [unknown], "domain": domain, "equations": [equation], "conditions": conditions}
    problem = parse_spec(spec).problem
    return judge(problem, parse_solution(text, problem), Deadline())


@pytest.mark.parametrize("line", TRUE.strip().splitlines())
def test_a_true_solution_is_exact(line):
    verdict = verdict_of(line)
    assert (verdict.status, verdict.residual, verdict.message) == ("exact", 0, "")


@pytest.mark.parametrize("line", WRONG.strip().splitlines())
def test_a_wrong_solution_is_refused_with_a_reason(line):
    verdict = verdict_of(line)
    assert verdict.status in ("approximate", "failed")
    assert verdict.message
