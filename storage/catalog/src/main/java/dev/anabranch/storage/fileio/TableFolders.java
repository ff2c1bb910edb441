package dev.anabranch.storage.fileio;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The folders that hold a warehouse's tables: its own, and those that it has received files of.
 * Each starts with {@code tables/}, the id of the warehouse that wrote it, and a dash.
 */
public final class TableFolders {
  private static final String TABLES = "tables/";
  private static final int ID_DIGITS = 16;

  private final String warehouseId;
  private final String own;
  private final Supplier<List<String>> origins;

  /** {@code origins} gives the ids of the other warehouses, and makes no request. */
  public TableFolders(String warehouseId, Supplier<List<String>> origins) {
    this.warehouseId = warehouseId;
    this.own = prefixOf(warehouseId);
    this.origins = origins;
  }

  private static String prefixOf(String warehouseId) {
    return TABLES + warehouseId + "-";
  }

  public String warehouseId() {
    return warehouseId;
  }

  public List<String> origins() {
    return origins.get();
  }

  String own() {
    return own;
  }

  Stream<String> prefixes() {
    return Stream.concat(Stream.of(own), origins().stream().map(TableFolders::prefixOf));
  }

  /** The id of the warehouse that wrote the file with this key. */
  public static String writerOf(String key) {
    return key.substring(TABLES.length(), TABLES.length() + ID_DIGITS);
  }

  public boolean isKey(String text) {
    return startsKey(text, 0);
  }

  /** Where the key begins in a location, under whatever root; -1 if it has none. */
  int keyStartIn(String location) {
    int slash = location.lastIndexOf("/" + TABLES);
    while (slash >= 0 && !startsKey(location, slash + 1)) {
      slash = location.lastIndexOf("/" + TABLES, slash - 1);
    }
    return slash < 0 ? -1 : slash + 1;
  }

  private boolean startsKey(String text, int at) {
    int id = at + TABLES.length();
    return text.startsWith(own, at)
        || (text.startsWith(TABLES, at)
            && text.startsWith("-", id + ID_DIGITS)
            && origins().contains(text.substring(id, id + ID_DIGITS)));
  }
}
