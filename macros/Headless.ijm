// Works from file to file, and needs no display:
//   java -Djava.awt.headless=true -Dplugins.dir=. -cp ij.jar ij.ImageJ -batch Headless.ijm FOLDER
// It writes into FOLDER, or asks for a folder.
folder = getArgument();
if (folder == "") folder = getDirectory("Folder for the results");
folder = folder + File.separator;

call("org.phaseless.fiji.Phaseless.run", "sample", "sample=cells output=[" + folder + "cells.tif]");
verdict = call("org.phaseless.fiji.Phaseless.run", "reconstruct",
    "input=[" + folder + "cells.tif] instrument=coded masks=[" + folder + "cells-masks.tif] response=intensity"
    + " output=[" + folder + "cells-result.tif] report=[" + folder + "cells-result.json]");
print("cells-result.tif is " + verdict);
