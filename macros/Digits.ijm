// Recovers ten handwritten digits, each from a quarter as many measurements as it has pixels.
// The detector's response is not given: Phaseless learns it.
run("Phaseless Open Sample...", "sample=digits");
run("Phaseless Reconstruct...", "input=digits-measurements instrument=matrix matrix=digits-matrix prior=digits title=digits");
print(getTitle() + " is " + getInfo("phaseless.verdict") + ". " + getInfo("phaseless.reason"));
