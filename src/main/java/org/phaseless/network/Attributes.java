package org.phaseless.network;

import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.NodeDef;

/** A node's attributes. Exporters leave out those that have their default value. */
record Attributes(NodeDef node) {
    boolean flag(String name, boolean absent) {
        return node.containsAttr(name) ? node.getAttrOrThrow(name).getB() : absent;
    }

    float number(String name, float absent) {
        return node.containsAttr(name) ? node.getAttrOrThrow(name).getF() : absent;
    }

    int integer(String name) {
        return (int) get(name).getI();
    }

    int[] integers(String name) {
        return get(name).getList().getIList().stream().mapToInt(Long::intValue).toArray();
    }

    String text(String name) {
        return get(name).getS().toStringUtf8();
    }

    boolean channelsLast() {
        return !text("data_format").startsWith("NC");
    }

    private AttrValue get(String name) {
        return node.getAttrOrDefault(name, AttrValue.getDefaultInstance());
    }
}
