package dev.anabranch.storage.hive;

import dev.anabranch.storage.attached.Attachment;
import dev.anabranch.storage.attached.CatalogServer;
import dev.anabranch.storage.fileio.OutsideIo;
import dev.anabranch.storage.object.OutsideStores;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;

/** Connects on Hive's own settings files, the catalog's properties and {@code hadoop.*}. */
public final class MetastoreProvider implements CatalogServer.Provider {
  private static final String HIVE = "hive.";
  private static final String HADOOP = "hadoop.";

  @Override
  public String type() {
    return "hive";
  }

  @Override
  public CatalogServer connect(Attachment attachment, OutsideStores stores) {
    Configuration configuration = MetastoreConf.newMetastoreConf();
    long millis = attachment.timeout().toMillis();
    configuration.set(ConfVars.CLIENT_SOCKET_TIMEOUT.getHiveName(), millis + "ms");
    configuration.set(ConfVars.THRIFT_CONNECTION_RETRIES.getHiveName(), "1");
    configuration.set(ConfVars.CLIENT_CONNECT_RETRY_DELAY.getHiveName(), "0s");
    // A lock must time out before the request does, so that the failure is definite, not unknown.
    configuration.setLong("iceberg.hive.lock-timeout-ms", millis / 2);
    configuration.setLong("iceberg.hive.lock-creation-timeout-ms", millis / 2);
    configuration.setLong("iceberg.hive.lock-check-max-wait-ms", Math.max(millis / 10, 100));
    attachment
        .settings()
        .withPrefix(HADOOP)
        .forEach((key, value) -> configuration.set(key.substring(HADOOP.length()), value));
    attachment
        .clientProperties()
        .forEach((key, value) -> configuration.set(key.startsWith(HIVE) ? key : HIVE + key, value));
    MetastoreConf.setVar(configuration, ConfVars.THRIFT_URIS, attachment.uri());
    return new Metastore(configuration, new OutsideIo(stores));
  }
}
