// Simulates a scan of a transparent star, and recovers it without being given the probe.
newImage("star", "32-bit black", 96, 96, 1);
run("Macro...", "code=[v = sin(8 * atan2(y - 48, x - 48)) > 0;]");
run("Phaseless Simulate...", "instrument=ptycho phase_scale=1 photons=1000");
run("Phaseless Reconstruct...", "instrument=ptycho positions=star-positions title=star");
print(getTitle() + " is " + getInfo("phaseless.verdict"));
