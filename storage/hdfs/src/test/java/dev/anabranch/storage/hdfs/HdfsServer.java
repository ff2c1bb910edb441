package dev.anabranch.storage.hdfs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** An HDFS of one data node in this JVM, on loopback ports. */
public final class HdfsServer implements AutoCloseable {
  private final MiniDFSCluster cluster;

  /** Starts it, with its files in an empty folder. */
  public HdfsServer(Path folder) throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    cluster = new MiniDFSCluster.Builder(configuration, folder.toFile()).numDataNodes(1).build();
    cluster.waitActive();
  }

  /** The cluster's URI, with no path. */
  public String address() {
    return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }

  /** A folder that does not exist yet. */
  public String newLocation() {
    return address() + "/" + UUID.randomUUID();
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
