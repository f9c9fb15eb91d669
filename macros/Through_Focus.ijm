// Simulates a through-focus stack of a transparent bead, recovers it, and measures its optical path.
newImage("bead", "32-bit black", 128, 128, 1);
run("Macro...", "code=[r = (x - 64) * (x - 64) + (y - 60) * (y - 60); if (r < 400) v = sqrt(1 - r / 400);]");
optics = "instrument=focus wavelength=532nm pixel_size=0.5um distances=-30um:10um:30um";
run("Phaseless Simulate...", optics + " phase_scale=2 photons=5000");
run("Phaseless Reconstruct...", optics + " phase_unit=nm title=bead");

Stack.setChannel(2);
makeOval(61, 57, 6, 6);
print(getTitle() + " is " + getInfo("phaseless.verdict") + "; the bead's top is " + d2s(getValue("Mean"), 0) + " nm, and truly 169");
