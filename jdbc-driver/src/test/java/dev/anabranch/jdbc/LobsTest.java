package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LobsTest extends Database {
  @Test
  void createdLobsAreWrittenAndSent() throws SQLException, IOException {
    Blob blob = connection.createBlob();
    blob.setBytes(1, new byte[] {1, 2, 3});
    try (OutputStream out = blob.setBinaryStream(3)) {
      out.write(9);
      out.write(new byte[] {0, 8, 7, 6}, 1, 3);
    }
    blob.truncate(5);
    Clob clob = connection.createClob();
    clob.setString(1, "heron");
    try (Writer out = clob.setCharacterStream(4)) {
      out.write("ring é");
    }
    clob.setAsciiStream(1).write(new byte[] {'H'});
    clob.truncate(7);
    statement.execute("CREATE TABLE t (b VARBINARY, c VARCHAR)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setBlob(1, blob);
    insert.setClob(2, clob);
    blob.free();
    clob.free();
    insert.executeUpdate();
    ResultSet row = row("SELECT * FROM t");
    assertThat(row.getBytes(1)).containsExactly(1, 2, 9, 8, 7);
    assertThat(row.getNClob(2).getSubString(1, 99)).isEqualTo("Herring");
    fails("55000", blob::length);
    fails("55000", clob::getCharacterStream);
  }

  @Test
  void emptyValuesReadAsEmpty() throws SQLException, IOException {
    ResultSet row = row("SELECT x'', ''");
    Blob blob = row.getBlob(1);
    assertThat(blob.getBytes(1, 10)).isEmpty();
    assertThat(blob.getBinaryStream(1, 0)).isEmpty();
    assertThat(blob.position(new byte[] {1}, 1)).isEqualTo(-1);
    Clob clob = row.getClob(2);
    assertThat(clob.getSubString(1, 0)).isEmpty();
    assertThat(clob.getCharacterStream(1, 5).read()).isEqualTo(-1);
    assertThat(clob.getAsciiStream()).isEmpty();
    assertThat(clob.position("a", 1)).isEqualTo(-1);
  }

  @Test
  void readsEndWithTheValue() throws SQLException {
    ResultSet row = row("SELECT x'01010203', 'aabc'");
    Blob blob = row.getBlob(1);
    assertThat(blob.getBytes(3, Integer.MAX_VALUE)).containsExactly(2, 3);
    assertThat(blob.getBinaryStream(2, Long.MAX_VALUE)).hasBinaryContent(new byte[] {1, 2, 3});
    assertThat(blob.position(new byte[] {1, 2, 3}, 1)).isEqualTo(2);
    assertThat(blob.position(blob, 2)).isEqualTo(-1);
    Clob clob = row.getClob(2);
    assertThat(clob.getSubString(3, 100)).isEqualTo("bc");
    assertThat(List.of(clob.position("abc", 1), clob.position(clob, 1))).containsExactly(2L, 1L);
    fails("22023", () -> blob.getBytes(0, 1));
    fails("22023", () -> blob.setBytes(6, new byte[1]));
    fails("22023", () -> clob.getSubString(1, -1));
    fails("22023", () -> clob.truncate(5));
  }

  @Test
  void streamsAreReadUpToTheirLength() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ?, ?, ?, ?");
    query.setBlob(1, new ByteArrayInputStream(new byte[] {1, 2, 3}), 2);
    query.setBinaryStream(2, new ByteArrayInputStream(new byte[] {1}), 0);
    query.setClob(3, new StringReader("heron"), 4);
    query.setAsciiStream(4, new ByteArrayInputStream(new byte[] {'a', 'b'}), 1);
    ResultSet row = query.executeQuery();
    row.next();
    assertThat(row.getBytes(1)).containsExactly(1, 2);
    assertThat(row.getBytes(2)).isEmpty();
    assertThat(row.getString(3) + row.getString(4)).isEqualTo("heroa");
  }
}
