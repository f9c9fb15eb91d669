package org.phaseless.math;

/** Dense algebra in double, for the few unknowns of a regression. */
public final class SmallMatrices {
    private SmallMatrices() {}

    /**
     * Inverts a matrix in place, by Gauss-Jordan elimination. It must need no pivoting, as positive
     * definite ones and Vandermonde's do not.
     */
    public static void invert(double[][] matrix) {
        for (int k = 0; k < matrix.length; k++) {
            double[] pivotRow = matrix[k];
            double inverse = 1 / pivotRow[k];
            pivotRow[k] = 1;
            for (int j = 0; j < matrix.length; j++) {
                pivotRow[j] *= inverse;
            }
            for (int i = 0; i < matrix.length; i++) {
                if (i != k) {
                    double factor = matrix[i][k];
                    matrix[i][k] = 0;
                    for (int j = 0; j < matrix.length; j++) {
                        matrix[i][j] -= factor * pivotRow[j];
                    }
                }
            }
        }
    }

    public static double[] multiply(double[][] matrix, double[] vector) {
        double[] product = new double[matrix.length];
        for (int i = 0; i < matrix.length; i++) {
            for (int j = 0; j < vector.length; j++) {
                product[i] += matrix[i][j] * vector[j];
            }
        }
        return product;
    }
}
