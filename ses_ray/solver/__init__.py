"""One problem, from proposals to verdicts. An actor, `solve` and the regressor all call this."""
