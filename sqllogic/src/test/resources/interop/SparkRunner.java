import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;

/** Runs in Spark's JVM: answers each line, a statement as a JSON string, with a line of JSON. */
public class SparkRunner {
  private static StreamingQuery query;

  public static void main(String[] arguments) throws Exception {
    PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    ObjectMapper json = new ObjectMapper();
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.sparkContext().setLogLevel("WARN");
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Object answer;
      try {
        String text = json.readValue(line, String.class);
        answer =
            Map.of(
                "rows",
                text.startsWith("STREAM ")
                    ? stream(spark, text.split(" ", 5))
                    : texts(spark.sql(text)));
      } catch (Exception | LinkageError e) {
        e.printStackTrace();
        StringBuilder causes = new StringBuilder();
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
          causes.append(cause).append('\n');
        }
        answer = Map.of("error", causes.toString());
      }
      answers.println(json.writeValueAsString(answer));
    }
    System.exit(0);
  }

  /**
   * {@code STREAM START source sink checkpoint}, and {@code DRAIN}, {@code CHECK} or {@code STOP}.
   */
  private static List<List<String>> stream(SparkSession spark, String[] words) throws Exception {
    switch (words[1]) {
      case "START" ->
          query =
              spark
                  .readStream()
                  .table(words[2])
                  .writeStream()
                  .option("checkpointLocation", words[4])
                  .toTable(words[3]);
      case "DRAIN" -> query.processAllAvailable();
      case "CHECK" -> query.awaitTermination(1);
      default -> {
        if (query != null) {
          query.stop();
        }
      }
    }
    return List.of();
  }

  private static List<List<String>> texts(Dataset<Row> result) {
    int width = result.columns().length;
    String[] names = new String[width];
    String[] casts = new String[width];
    for (int i = 0; i < width; i++) {
      names[i] = "c" + i;
      casts[i] = "CAST(c" + i + " AS STRING)";
    }
    List<List<String>> rows = new ArrayList<>();
    for (Row row :
        width == 0 ? List.<Row>of() : result.toDF(names).selectExpr(casts).collectAsList()) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < width; i++) {
        values.add(row.getString(i));
      }
      rows.add(values);
    }
    return rows;
  }
}
