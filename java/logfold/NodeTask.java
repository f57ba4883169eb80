package logfold;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.Task;

/**
 * One attempt at a task, on Hadoop or on Spark: starts Node, and does what Node asks. It moves bytes and reads none of
 * them. src/runners/cluster/channel.ts is the other side, and draws the frames.
 */
final class NodeTask implements AutoCloseable {
  private static final int READ = 1, WRITE = 2, COMMIT = 3, SHUFFLE = 4, COUNT = 5, PROGRESS = 6, FAIL = 7;
  private static final int KEPT_LINES = 12;
  private static final int KILLED = 137;
  private static final String HOW_TO_START =
      "Give the path of Node.js on the cluster's nodes with --node, or send it along with --ship-node. It must be built"
          + " for the nodes' system and processor, and on Linux it needs glibc 2.28 and libatomic.so.1.";

  /** Bytes that cross the shuffle. The key starts with the number of their reducer and a space. */
  static final class Piece {
    final String key;
    final byte[] bytes;

    Piece(String key, byte[] bytes) {
      this.key = key;
      this.bytes = bytes;
    }

    static int reducerOf(String key) {
      return Integer.parseInt(key.substring(0, key.indexOf(' ')));
    }
  }

  private final String name;
  private final String program;
  private final TaskFiles files;
  private final Process node;
  private final DataOutputStream toNode;
  private final DataInputStream fromNode;
  private final Thread logCopier = new Thread(this::copyLog);
  private final Deque<String> lastLines = new ArrayDeque<>();
  private boolean hasStarted;

  /** The side is "map" or "reduce". The folder holds the files that were shipped with the job. */
  NodeTask(Configuration settings, File folder, String side, int index) throws IOException {
    name = side + "-" + index;
    files = new TaskFiles(settings, name);
    program = settings.get("logfold.node");
    String path = program.startsWith("./") ? new File(folder, program).getAbsolutePath() : program;
    ProcessBuilder builder = new ProcessBuilder(path, "logfold-start.cjs", side, "" + index).directory(folder);
    builder.environment().put("TMPDIR", new File(System.getProperty("java.io.tmpdir")).getAbsolutePath());
    try {
      node = builder.start();
    } catch (IOException error) {
      throw cannotStart((error.getCause() == null ? error : error.getCause()).getMessage());
    }
    toNode = new DataOutputStream(node.getOutputStream());
    fromNode = new DataInputStream(node.getInputStream());
    logCopier.setDaemon(true);
    logCopier.start();
  }

  /** Hands a reducer its next piece. An empty one is the last, after which Node merges and commits. */
  void give(Piece piece, Reporter reporter) throws IOException {
    try {
      writeField(piece.key.getBytes(UTF_8));
      writeField(piece.bytes);
      toNode.flush();
    } catch (IOException error) {
      // Node has gone, and may have said why.
      next(reporter);
      throw error;
    }
    if (piece.bytes.length == 0) next(reporter);
  }

  /** Serves Node until it has a piece for the shuffle. Gives null once it has committed its work. */
  Piece next(Reporter reporter) throws IOException {
    for (;;) {
      int kind;
      long number, length;
      String text;
      byte[] bytes;
      try {
        kind = fromNode.readByte();
        number = fromNode.readLong();
        length = fromNode.readLong();
        text = new String(readField(), UTF_8);
        bytes = readField();
      } catch (IOException error) {
        throw died();
      }
      hasStarted = true;
      reporter.progress();
      if (kind == SHUFFLE) return new Piece(text, bytes);
      if (kind == FAIL) throw files.noteFailure((int) number, text);
      if (kind == COUNT) reporter.incrCounter("logfold", text, number);
      // Hadoop starts a second copy of a task that seems to get nowhere.
      if (kind == PROGRESS && length > 0 && reporter instanceof Task.TaskReporter) {
        ((Task.TaskReporter) reporter).setProgress((float) number / length);
      }
      if (kind == WRITE) files.write(text, bytes);
      if (kind == READ) answer(files.read(text, number, (int) length), (int) length);
      if (kind == COMMIT) {
        files.commit();
        return null;
      }
    }
  }

  @Override
  public void close() {
    node.destroyForcibly();
    files.close();
  }

  private void answer(byte[] bytes, int length) throws IOException {
    try {
      toNode.write(bytes, 0, length);
      toNode.flush();
    } catch (IOException error) {
      throw died();
    }
  }

  private IOException cannotStart(String cause) {
    return files.noteFailure(1, "a task cannot start " + program + ": " + cause + "\n" + HOW_TO_START);
  }

  private IOException died() throws IOException {
    try {
      int status = node.waitFor();
      logCopier.join(5000);
      synchronized (lastLines) {
        String log = String.join("\n", lastLines);
        if (!hasStarted && status != KILLED) return cannotStart(log.isEmpty() ? "it ended with status " + status : log);
        String hint = status == KILLED ? ", as when it is killed for its memory. Try a lower --memory" : "";
        return files.noteFailure(1, "Node ended with status " + status + " in task " + name + hint + ".\n" + log);
      }
    } catch (InterruptedException interruption) {
      throw new IOException(interruption);
    }
  }

  private byte[] readField() throws IOException {
    byte[] bytes = new byte[fromNode.readInt()];
    fromNode.readFully(bytes);
    return bytes;
  }

  private void writeField(byte[] bytes) throws IOException {
    toNode.writeInt(bytes.length);
    toNode.write(bytes);
  }

  private void copyLog() {
    try (BufferedReader log = new BufferedReader(new InputStreamReader(node.getErrorStream(), UTF_8))) {
      for (String line; (line = log.readLine()) != null; ) {
        System.err.println(line);
        synchronized (lastLines) {
          if (lastLines.size() == KEPT_LINES) lastLines.removeFirst();
          lastLines.add(line);
        }
      }
    } catch (IOException closed) {
      // The task is over.
    }
  }
}
