// Simulates a fine grating under a 7 x 7 array of LEDs. The objective alone cannot resolve it.
newImage("grating", "32-bit black", 192, 192, 1);
run("Macro...", "code=[v = 1; if (abs(x - 96) < 48 && abs(y - 96) < 48) v = 0.7 + 0.3 * sin(x * 2 * PI / 8);]");
optics = "instrument=fpm wavelength=532nm pixel_size=1.8um na=0.1 upsampling=4 led_grid=7x7 led_pitch=4mm led_distance=80mm";
run("Phaseless Simulate...", optics + " photons=5000");
run("Phaseless Reconstruct...", optics + " title=grating");
print(getTitle() + " is " + getInfo("phaseless.verdict") + ", and " + getWidth() + " pixels wide");
