package org.phaseless.network;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.tensorflow.proto.FunctionDef;
import org.tensorflow.proto.MetaGraphDef;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.OpDef;
import org.tensorflow.proto.TensorProto;

/**
 * Follows a SavedModel's data edges to the nodes that compute them, through calls and identities.
 */
final class GraphWalker {

    /** An edge as written in a scope. */
    private record Edge(Scope scope, String text) {}

    /** The top-level graph, or one call of a function. */
    private record Scope(String prefix, Map<String, NodeDef> nodes, Map<String, Edge> arguments) {
        Scope(String prefix, List<NodeDef> nodes) {
            this(prefix, new HashMap<>(), new HashMap<>());
            nodes.forEach(node -> this.nodes.put(node.getName(), node));
        }
    }

    /** One output of a node. */
    final class Source {
        private final Scope scope;
        private final NodeDef node;
        private final int index;

        private Source(Scope scope, NodeDef node, int index) {
            this.scope = scope;
            this.node = node;
            this.index = index;
        }

        NodeDef node() {
            return node;
        }

        int index() {
            return index;
        }

        /** A name that is unique among all calls. */
        String name() {
            return scope.prefix + node.getName();
        }

        List<Source> inputs() {
            return edges(node).stream().map(edge -> resolve(scope, edge)).toList();
        }
    }

    private final MetaGraphDef meta;
    private final Scope top;
    private final Map<String, FunctionDef> functions = new HashMap<>();
    private final Map<String, OpDef> operations = new HashMap<>();
    private final Map<String, Scope> calls = new HashMap<>();

    GraphWalker(MetaGraphDef meta) {
        this.meta = meta;
        top = new Scope("", meta.getGraphDef().getNodeList());
        meta.getGraphDef()
                .getLibrary()
                .getFunctionList()
                .forEach(f -> functions.put(f.getSignature().getName(), f));
        meta.getMetaInfoDef()
                .getStrippedOpList()
                .getOpList()
                .forEach(op -> operations.put(op.getName(), op));
    }

    Source find(String tensor) {
        return resolve(top, tensor);
    }

    /** The key under which the checkpoint holds each variable, as the saver's restore op has it. */
    Map<String, String> checkpointKeys() throws IOException {
        Map<String, String> keys = new HashMap<>();
        collectKeys(top, keys);
        NodeDef restore =
                top.nodes.get(meta.getSaverDef().getRestoreOpName().replaceFirst(":.*", ""));
        if (restore != null && isCall(restore)) {
            collectKeys(callee(top, restore), keys);
        }
        return keys;
    }

    private void collectKeys(Scope scope, Map<String, String> keys) throws IOException {
        for (NodeDef node : scope.nodes.values()) {
            if (node.getOp().equals("Assign") || node.getOp().equals("AssignVariableOp")) {
                Source value = resolve(scope, node.getInput(1));
                if (value.node.getOp().equals("RestoreV2")) {
                    TensorProto names =
                            value.inputs().get(1).node.getAttrOrThrow("value").getTensor();
                    keys.put(resolve(scope, node.getInput(0)).name(), string(names, value.index));
                }
            } else if (isCall(node) && !scope.prefix.isEmpty()) {
                collectKeys(callee(scope, node), keys);
            }
        }
    }

    /** Strings are listed, or packed as all their lengths and then all their bytes. */
    private static String string(TensorProto strings, int index) throws IOException {
        if (strings.getStringValCount() > 0) {
            return strings.getStringVal(index).toStringUtf8();
        }
        CodedInputStream packed = strings.getTensorContent().newCodedInput();
        int[] lengths = new int[Shapes.size(Shapes.of(strings.getTensorShape()))];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = packed.readUInt32();
        }
        packed.skipRawBytes(Arrays.stream(lengths, 0, index).sum());
        return new String(packed.readRawBytes(lengths[index]), StandardCharsets.UTF_8);
    }

    /** A graph writes node or node:index; a function writes argument or node:outputName:index. */
    private Source resolve(Scope scope, String edge) {
        Edge argument = scope.arguments.get(edge);
        if (argument != null) {
            return resolve(argument.scope, argument.text);
        }
        String[] parts = edge.split(":", -1);
        NodeDef node = lookUp(scope.nodes, parts[0]);
        int index = parts.length == 1 ? 0 : Integer.parseInt(parts[parts.length - 1]);
        if (parts.length == 3) {
            index += firstIndex(node, parts[1]);
        }
        if (isCall(node)) {
            FunctionDef function = function(node);
            return resolve(
                    callee(scope, node),
                    function.getRetOrThrow(function.getSignature().getOutputArg(index).getName()));
        }
        return switch (node.getOp()) {
            case "Identity", "IdentityN", "ReadVariableOp", "StopGradient", "EnsureShape" ->
                    resolve(scope, edges(node).get(index));
            default -> new Source(scope, node, index);
        };
    }

    /** Where a named output starts among all of a node's outputs; an earlier one may be a list. */
    private int firstIndex(NodeDef node, String outputName) {
        int index = 0;
        for (OpDef.ArgDef output : lookUp(operations, node.getOp()).getOutputArgList()) {
            if (output.getName().equals(outputName)) {
                break;
            } else if (!output.getNumberAttr().isEmpty()) {
                index += (int) node.getAttrOrThrow(output.getNumberAttr()).getI();
            } else if (!output.getTypeListAttr().isEmpty()) {
                index += node.getAttrOrThrow(output.getTypeListAttr()).getList().getTypeCount();
            } else {
                index++;
            }
        }
        return index;
    }

    private Scope callee(Scope caller, NodeDef call) {
        return calls.computeIfAbsent(
                caller.prefix + call.getName() + "/",
                prefix -> {
                    FunctionDef function = function(call);
                    Scope scope = new Scope(prefix, function.getNodeDefList());
                    List<String> edges = edges(call);
                    for (int i = 0; i < edges.size(); i++) {
                        scope.arguments.put(
                                function.getSignature().getInputArg(i).getName(),
                                new Edge(caller, edges.get(i)));
                    }
                    return scope;
                });
    }

    private FunctionDef function(NodeDef call) {
        return lookUp(functions, call.getAttrOrThrow("f").getFunc().getName());
    }

    private static boolean isCall(NodeDef node) {
        return node.getOp().endsWith("PartitionedCall");
    }

    private static List<String> edges(NodeDef node) {
        return node.getInputList().stream().filter(edge -> !edge.startsWith("^")).toList();
    }

    private static <T> T lookUp(Map<String, T> known, String name) {
        T value = known.get(name);
        if (value == null) {
            throw new IllegalArgumentException("'" + name + "' is used but not defined");
        }
        return value;
    }
}
