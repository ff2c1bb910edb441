package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class MysqlSyncTest extends SyncContract {
  private static final List<TypeSample> SAMPLES =
      TypeSample.parse(
          """
          BOOLEAN            | 5 | INT | 5
          TINYINT UNSIGNED   | 255 | INT | 255
          SMALLINT           | -32768 | INT | -32768
          MEDIUMINT UNSIGNED | 16777215 | INT | 16777215
          INT DEFAULT NULL   | -2147483648 | INT | -2147483648
          INT UNSIGNED       | 4294967295 | BIGINT | 4294967295
          BIGINT             | -9223372036854775808 | BIGINT | -9223372036854775808
          BIGINT UNSIGNED    | 18446744073709551615 | DECIMAL(20,0) | 18446744073709551615
          DECIMAL(12,2)      | -12.5 | DECIMAL(12,2) | -12.50
          DECIMAL(65,30)     | 0.5 | DECIMAL(38,18) | 0.500000000000000000
          FLOAT              | 1.2345678 | REAL | 1.2345678
          DOUBLE             | 0.1 | DOUBLE | 0.1
          BIT(1)             | 1 | BOOLEAN | true
          BIT(10)            | b'1000000001' | VARBINARY | \\x0201
          CHAR(5)            | 'ab ' | VARCHAR | ab
          VARCHAR(9)         | '김하늘 😀' | VARCHAR | 김하늘 😀
          VARCHAR(9) CHARSET latin1 | 'café €' | VARCHAR | café €
          MEDIUMTEXT         | 'it''s' | VARCHAR | it's
          BINARY(3)          | x'ff' | VARBINARY | \\xff0000
          VARBINARY(3)       | x'00ff' | VARBINARY | \\x00ff
          BLOB               | x'01' | VARBINARY | \\x01
          ENUM('a', 'b,c')   | 'b,c' | VARCHAR | b,c
          ENUM('it''s', '한') | 'it''s' | VARCHAR | it's
          SET('a', 'b', 'c') | 'c,a' | VARCHAR | a,c
          JSON               | '{"b": [1, 2.5, null], "a": "é\\\\n"}' | JSON | {"a":"é\\n","b":[1,2.5,null]}
          DATE               | '1500-02-28' | DATE | 1500-02-28
          DATE               | '0000-00-00' | DATE | NULL
          TIME(3)            | '23:59:59.12' | TIME | 23:59:59.12
          DATETIME(6)        | '2024-03-10 02:30:00.123456' | TIMESTAMP | 2024-03-10 02:30:00.123456
          TIMESTAMP(3) NULL  | '2024-01-01 09:00:00.5' | TIMESTAMP WITH TIME ZONE | 2024-01-01 00:00:00.5+00
          YEAR               | 2024 | INT | 2024
          YEAR               | 0 | INT | 0
          POINT              | POINT(0, 0) | VARBINARY | \\x00000000010100000000000000000000000000000000000000
          """);

  @Override
  void createSource() throws Exception {
    Mysql mysql = new Mysql();
    source = mysql.root;
    properties = mysql.properties();
  }

  @Test
  void everyCommonTypeIsTheSameFromAQueryAndFromTheLog() throws SQLException {
    String sync = "SYNC TABLE typed FROM src MODE INCREMENTAL DEDUPED CDC";
    source.run("SET sql_mode = ''", TypeSample.createTable(SAMPLES));
    for (int id : new int[] {1, 3}) {
      source.run(
          TypeSample.insert(id, SAMPLES), "INSERT INTO typed (id) VALUES (" + (id + 1) + ")");
      assertThat(lake.count(sync)).isEqualTo(2);
      TypeSample.check(lake, id, SAMPLES);
    }
  }

  @Test
  void theLogPutsNoDefaultForANullAndNoEpochForAZeroDate() throws SQLException {
    String sync = "SYNC TABLE odd FROM src MODE INCREMENTAL DEDUPED CDC";
    source.run(
        "SET sql_mode = ''",
        "CREATE TABLE odd (id INT PRIMARY KEY, n INT DEFAULT 7, d DATETIME NOT NULL DEFAULT '2020-01-01',"
            + " ts TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, span TIME, twice INT AS (2 * id))");
    lake.run("CREATE TABLE odd (id INT PRIMARY KEY, span VARCHAR)");
    for (int id = 1; id <= 2; id++) {
      source.run(
          "INSERT INTO odd (id, n, d, ts, span) VALUES (" + id + ", NULL, 0, 0, '-838:59:58')");
      lake.run(sync);
    }
    assertThat(lake.rows("SELECT n, d, ts, span, twice FROM odd ORDER BY id"))
        .containsExactly(
            "NULL | NULL | NULL | -838:59:58 | 2", "NULL | NULL | NULL | -838:59:58 | 4");
  }

  @Test
  void definitionsComeWithTheRows() throws SQLException {
    source.run(
        "CREATE TABLE buyer (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, email VARCHAR(20) NOT NULL UNIQUE, kind VARCHAR(9) DEFAULT 'it''s' CHECK (kind <> 'no'))",
        """
    CREATE TABLE bill (id INT AUTO_INCREMENT PRIMARY KEY, buyer BIGINT UNSIGNED, made TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
      CONSTRAINT paid_by FOREIGN KEY (buyer) REFERENCES buyer (id) ON DELETE CASCADE)""",
        "INSERT INTO buyer (email) VALUES ('a'), ('b')",
        "INSERT INTO bill (buyer) VALUES (1)");
    lake.run(
        "SYNC SCHEMA app FROM src MODE FULL OVERWRITE WITH DEFINITIONS", "SET search_path = app");

    assertThat(lake.rows("INSERT INTO buyer (email) VALUES ('c') RETURNING *"))
        .containsExactly("3 | c | it's");
    assertThat(lake.rows("INSERT INTO bill (buyer) VALUES (3) RETURNING id, made IS NULL"))
        .containsExactly("2 | false");
    lake.refuses("INSERT INTO buyer (email) VALUES ('a')", "23505", "email");
    lake.refuses("INSERT INTO buyer (email, kind) VALUES ('d', 'no')", "23514", "buyer_chk_1");
    lake.refuses("INSERT INTO bill (buyer) VALUES (9)", "23503", "paid_by");
    lake.run("DELETE FROM buyer WHERE id = 1");
    assertThat(lake.rows("SELECT id FROM bill")).containsExactly("2");
  }
}
