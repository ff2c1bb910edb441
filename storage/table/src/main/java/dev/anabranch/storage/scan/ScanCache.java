package dev.anabranch.storage.scan;

import dev.anabranch.storage.config.Settings;

/** What scans remember of a warehouse's files, which never change. */
public final class ScanCache implements AutoCloseable {
  private ScanCache() {}

  public static ScanCache open(Settings settings) {
    return new ScanCache();
  }

  @Override
  public void close() {}
}
