package org.phaseless.io;

import ij.ImagePlus;
import ij.io.FileInfo;
import ij.io.FileSaver;
import ij.io.Opener;
import ij.io.TiffDecoder;
import ij.io.TiffEncoder;
import ij.plugin.FileInfoVirtualStack;
import java.awt.image.BufferedImage;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.HyperstackReader;
import org.phaseless.image.Hyperstacks;
import org.phaseless.image.NdArray;

/** TIFF through ImageJ, so that calibration and hyperstacks are as Fiji has them; PNG and JPEG. */
final class ImageFiles {
    /** Classic TIFF addresses 4 GB. */
    private static final long LARGEST_TIFF_BYTES = 0xF000_0000L;

    private ImageFiles() {}

    /** Opens a stack without reading its planes; null if ImageJ cannot, as for a compressed one. */
    static @Nullable ImagePlus openVirtual(Path file) throws IOException {
        FileInfo[] pages = pages(file);
        return pages[0].compression > FileInfo.COMPRESSION_NONE
                ? null
                : FileInfoVirtualStack.openVirtual(file.toAbsolutePath().toString());
    }

    private static FileInfo[] pages(Path file) throws IOException {
        Path absolute = file.toAbsolutePath();
        FileInfo[] pages;
        try {
            pages =
                    new TiffDecoder(
                                    absolute.getParent() + File.separator,
                                    String.valueOf(absolute.getFileName()))
                            .getTiffInfo();
        } catch (RuntimeException e) {
            throw new IOException("its TIFF header is damaged", e);
        }
        if (pages == null || pages.length == 0) {
            throw new IOException(
                    "it is not a TIFF file that ImageJ opens (save BigTIFF as plain TIFF or .npy)");
        }
        for (FileInfo page : pages) {
            check(page, pages, Files.size(file));
        }
        return pages;
    }

    static NdArray readTiff(Path file) throws IOException {
        FileInfo[] pages = pages(file);
        NdArray.size(
                pages.length == 1 ? Math.max(1, pages[0].nImages) : pages.length,
                pages[0].height,
                pages[0].width);
        Path absolute = file.toAbsolutePath();
        ImagePlus image =
                new Opener()
                        .openTiff(
                                absolute.getParent() + File.separator,
                                String.valueOf(absolute.getFileName()));
        if (image == null) {
            throw new IOException("ImageJ cannot decode it");
        }
        return HyperstackReader.read(image);
    }

    /**
     * ImageJ would fill a truncated stack with zeros, and drop pages that differ, without a word.
     */
    private static void check(FileInfo page, FileInfo[] pages, long fileSize) throws IOException {
        int planes = Math.max(1, page.nImages);
        NdArray.size(page.height, page.width);
        if (page.width != pages[0].width
                || page.height != pages[0].height
                || page.fileType != pages[0].fileType) {
            throw new IOException("its pages differ in size or type");
        }
        long end = page.getOffset();
        if (page.compression <= FileInfo.COMPRESSION_NONE) {
            end +=
                    (long) page.width
                            * page.height
                            * (pages.length == 1 ? planes : 1)
                            * (page.fileType == FileInfo.BITMAP ? 0 : page.getBytesPerPixel());
        } else if (page.stripOffsets != null && page.stripLengths != null) {
            int last = Math.min(page.stripOffsets.length, page.stripLengths.length) - 1;
            end = Integer.toUnsignedLong(page.stripOffsets[last]) + page.stripLengths[last];
        }
        if (end > fileSize) {
            throw new EOFException();
        }
    }

    static NdArray readPicture(Path file) throws IOException {
        BufferedImage picture = ImageIO.read(file.toFile());
        if (picture == null) {
            throw new IOException("it is not a PNG or JPEG picture");
        }
        ImagePlus image = new ImagePlus("", picture);
        Opener.convertGrayJpegTo8Bits(image); // Any picture whose three colours are equal is grey.
        return HyperstackReader.read(image);
    }

    /** FileSaver would swallow a failure to write, so this takes only its description. */
    static void writeTiff(NdArray array, Path file) throws IOException {
        if ((long) Float.BYTES * array.real().length * (array.isComplex() ? 2 : 1)
                > LARGEST_TIFF_BYTES) {
            throw new IOException("the result is too large for a TIFF; write .npy");
        }
        ImagePlus image = Hyperstacks.of("", array);
        FileInfo info = image.getFileInfo();
        info.description = new FileSaver(image).getDescriptionString();
        info.info = array.details().note().isEmpty() ? null : array.details().note();
        info.sliceLabels = image.getStack().getSliceLabels();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            new TiffEncoder(info).write(out);
        }
    }
}
