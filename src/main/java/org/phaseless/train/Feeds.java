package org.phaseless.train;

import java.util.ArrayList;
import java.util.List;
import org.phaseless.network.TensorFlowSessions;
import org.tensorflow.Operand;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.types.TFloat32;

/** One run of a session, and the native tensors that it is fed. */
final class Feeds implements AutoCloseable {
    private final Session.Runner runner;
    private final List<TFloat32> tensors = new ArrayList<>();

    Feeds(Session session) {
        runner = session.runner();
    }

    void add(Operand<TFloat32> placeholder, float[] values, int... shape) {
        tensors.add(TensorFlowSessions.tensor(values, shape));
        runner.feed(placeholder, tensors.getLast());
    }

    float[] fetch(Operand<TFloat32> tensor) {
        try (Result result = runner.fetch(tensor).run()) {
            return TensorFlowSessions.floats(result.get(0));
        }
    }

    Session.Runner runner() {
        return runner;
    }

    @Override
    public void close() {
        tensors.forEach(TFloat32::close);
    }
}
