package net.imagej;

import ij.ImagePlus;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.view.IntervalView;

/**
 * A stand-in for Fiji's class of this name, which is not on Maven Central. Like that, it is an
 * ImgLib2 image whose axes the plugin can reach only through a converter.
 */
public final class Dataset extends IntervalView<FloatType> {
    private final ImagePlus source;

    public Dataset(ImagePlus source) {
        var blank = ArrayImgs.floats(source.getWidth(), source.getHeight());
        super(blank, blank);
        this.source = source;
    }

    public ImagePlus source() {
        return source;
    }
}
