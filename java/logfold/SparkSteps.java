package logfold;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import logfold.NodeTask.Piece;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** The driver that spark-submit is given. Its arguments are the number of reducers, and the files to ship. */
public final class SparkSteps {
  private static final String OVERHEAD = "spark.executor.memoryOverhead";

  public static void main(String[] args) {
    int reducers = Integer.parseInt(args[0]);
    try (JavaSparkContext spark = new JavaSparkContext(withRoomForNode(new SparkConf()))) {
      for (int file = 1; file < args.length; file++) spark.addFile(args[file]);
      if (spark.sc().uiWebUrl().isDefined()) System.err.println("tracking URL: " + spark.sc().uiWebUrl().get());
      JobConf job = new JobConf(spark.hadoopConfiguration());
      SerializableConfiguration settings = new SerializableConfiguration(job);
      JavaPairRDD<String, byte[]> pieces =
          spark
              .hadoopRDD(job, TaskList.class, IntWritable.class, NullWritable.class)
              .flatMapToPair(record -> piecesOf(start(settings, "map", record._1().get())));
      spark.sc().addSparkListener(new Progress(pieces.getNumPartitions()));
      if (reducers == 0) pieces.count();
      else pieces.repartitionAndSortWithinPartitions(new ByKey(reducers)).foreachPartition(all -> reduce(settings, all));
    }
  }

  /**
   * Node's memory counts as overhead, which Spark grants to an executor as a whole, while each task that the executor
   * runs at once has a Node of its own. A larger overhead that is already set stands.
   */
  private static SparkConf withRoomForNode(SparkConf conf) {
    double cores = conf.getInt("spark.executor.cores", 1);
    long tasks = Math.max(1, (long) (cores / conf.getDouble("spark.task.cpus", 1)));
    double factor = conf.getDouble("spark.executor.memoryOverheadFactor", 0.1);
    long forJava = Math.max(
        (long) (factor * megabytes(conf, "spark.executor.memory")),
        Math.max(megabytes(conf, "spark.executor.minMemoryOverhead"), megabytes(conf, "spark.logfold.javaMegabytes")));
    long needed = forJava + tasks * megabytes(conf, "spark.logfold.nodeMegabytes");
    return conf.set(OVERHEAD, Math.max(needed, megabytes(conf, OVERHEAD)) + "m");
  }

  /** A bare number is in MiB, and a setting that is absent is 0. */
  private static long megabytes(SparkConf conf, String name) {
    return conf.getSizeAsMb(name, "0");
  }

  private static NodeTask start(SerializableConfiguration settings, String side, int index) throws IOException {
    NodeTask task = new NodeTask(settings.value(), new File(SparkFiles.getRootDirectory()), side, index);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> task.close());
    return task;
  }

  private static Iterator<Tuple2<String, byte[]>> piecesOf(NodeTask task) throws IOException {
    return new Iterator<Tuple2<String, byte[]>>() {
      private Piece ahead = task.next(Reporter.NULL);

      public boolean hasNext() {
        return ahead != null;
      }

      public Tuple2<String, byte[]> next() {
        Piece piece = ahead;
        try {
          ahead = task.next(Reporter.NULL);
        } catch (IOException error) {
          throw new UncheckedIOException(error);
        }
        return new Tuple2<>(piece.key, piece.bytes);
      }
    };
  }

  private static void reduce(SerializableConfiguration settings, Iterator<Tuple2<String, byte[]>> pieces)
      throws IOException {
    NodeTask task = start(settings, "reduce", TaskContext.getPartitionId());
    while (pieces.hasNext()) {
      Tuple2<String, byte[]> piece = pieces.next();
      task.give(new Piece(piece._1(), piece._2()), Reporter.NULL);
    }
  }

  private static final class ByKey extends Partitioner {
    private final int reducers;

    ByKey(int reducers) {
      this.reducers = reducers;
    }

    public int numPartitions() {
      return reducers;
    }

    public int getPartition(Object key) {
      return Piece.reducerOf((String) key);
    }
  }

  /** Tells of progress in Hadoop's words, so that the client reads both alike. */
  private static final class Progress extends SparkListener {
    private final int tasks;
    private int ended;

    Progress(int tasks) {
      this.tasks = tasks;
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
      if (end.taskInfo().successful() && ended < tasks) System.err.println(" map " + 100L * ++ended / tasks + "%");
    }
  }
}
