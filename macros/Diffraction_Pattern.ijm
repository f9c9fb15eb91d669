// Simulates one diffraction pattern of an isolated object, and recovers it up to a shift and a half turn.
newImage("shapes", "32-bit black", 32, 32, 1);
setColor(1);
fillRect(4, 5, 5, 20);
fillRect(4, 20, 16, 5);
fillOval(18, 6, 8, 8);
run("Phaseless Simulate...", "instrument=fourier photons=100000");
run("Phaseless Reconstruct...", "instrument=fourier size=32x32 object=nonnegative title=shapes");
print(getTitle() + " is " + getInfo("phaseless.verdict"));
