// Simulates coded diffraction of a calibrated image with photon noise, and recovers the image.
newImage("discs", "32-bit black", 96, 64, 1);
setVoxelSize(0.5, 0.5, 1, "um");
setColor(1);
fillOval(10, 12, 36, 36);
setColor(2);
fillOval(56, 24, 24, 24);

// Without input=, a command takes the active image. Simulate leaves its measurements active.
run("Phaseless Simulate...", "instrument=coded patterns=4 photons=500");
run("Phaseless Reconstruct...", "instrument=coded masks=discs-masks response=intensity object=nonnegative title=discs");

getPixelSize(unit, pixelWidth, pixelHeight);
makeOval(60, 28, 16, 16);
print(getTitle() + " is " + getInfo("phaseless.verdict") + "; its pixels are " + pixelWidth + " " + unit
    + ", and the small disc's mean is " + d2s(getValue("Mean"), 1));
