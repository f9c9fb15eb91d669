package org.phaseless.network;

import java.util.Set;

/**
 * The operations that only compute. A SavedModel is a program, and its own word on what its
 * operations do cannot be trusted, so no others are run.
 */
final class PureOperations {
    private static final Set<String> NAMES =
            Set.of(
"""
Abs Acos Add AddN AddV2 All Any ArgMax ArgMin Asin Atan Atan2 AvgPool AvgPool3D
BatchMatMul BatchMatMulV2 BatchMatMulV3 BatchToSpaceND BiasAdd BroadcastArgs BroadcastTo
Cast Ceil CheckNumerics ClipByValue Complex ComplexAbs ConcatV2 Conj Const Conv2D
Conv2DBackpropInput Conv3D Conv3DBackpropInputV2 Cos Cosh Cumsum DepthToSpace
DepthwiseConv2dNative DivNoNan Einsum Elu Equal Erf Erfc Exp ExpandDims Expm1 FFT FFT2D
Fill Floor FloorDiv FloorMod FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 GatherNd
GatherV2 Greater GreaterEqual IFFT IFFT2D IRFFT IRFFT2D Imag IsFinite IsNan LRN LeakyRelu
Less LessEqual Log Log1p LogSoftmax LogicalAnd LogicalNot LogicalOr MatMul MatrixBandPart
Max MaxPool MaxPool3D Maximum Mean Min Minimum MirrorPad Mul MulNoNan Neg NotEqual OneHot
OnesLike Pack Pad PadV2 Pow Prod RFFT RFFT2D Range Rank Real RealDiv Reciprocal Relu Relu6
Reshape ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResourceGather ReverseV2 Roll
Round Rsqrt ScaleAndTranslate Select SelectV2 Selu Shape ShapeN Sigmoid Sign Sin Sinh Size
Slice Softmax Softplus Softsign SpaceToBatchND SpaceToDepth Split SplitV Sqrt Square
SquaredDifference Squeeze StridedSlice Sub Sum Tan Tanh Tile Transpose Unpack ZerosLike
"""
                            .split("\\s+"));

    private PureOperations() {}

    static boolean include(String operation) {
        return NAMES.contains(operation);
    }
}
