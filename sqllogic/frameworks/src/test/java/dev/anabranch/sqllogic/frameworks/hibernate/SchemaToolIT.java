package dev.anabranch.sqllogic.frameworks.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.AutoId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.IdentityId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.SequenceId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.TableId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.UuidId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.tool.schema.spi.SchemaManagementException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each value of {@code ddl-auto}, started twice on one database. */
@Tag("servers")
@ParameterizedClass
@EnumSource(Deployment.class)
class SchemaToolIT {
  private static final Class<?>[] ENTITIES =
      Stream.of(ShopModel.ALL, MappingModel.ALL).flatMap(Stream::of).toArray(Class<?>[]::new);

  @Parameter Deployment target;
  private String url;

  @BeforeEach
  void createDatabase(@TempDir Path folder) throws Exception {
    url = target.newDatabase(folder);
  }

  /** Starts, saves a row for each kind of id, and returns how many rows each of them then has. */
  private List<Object> startAndSave(String ddlAuto) {
    try (RunningFactory shop = target.start(url, ddlAuto, ENTITIES)) {
      List<Object> rows =
          List.of(new AutoId(), new SequenceId(), new TableId(), new IdentityId(), new UuidId());
      shop.run(session -> rows.forEach(session::persist));
      return rows.stream()
          .map(
              row -> shop.value("select count(distinct id) from " + row.getClass().getSimpleName()))
          .toList();
    }
  }

  @Test
  void createDropsWhatWasThere() {
    assertThat(startAndSave("create")).containsOnly(1L);
    assertThat(startAndSave("create")).containsOnly(1L);
  }

  @Test
  void commentsAreKept() throws SQLException {
    startAndSave("create");
    List<String> remarks = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet tables = connection.getMetaData().getTables(null, "public", "%", null);
        ResultSet columns = connection.getMetaData().getColumns(null, "public", "%", "%")) {
      for (ResultSet found : List.of(tables, columns)) {
        while (found.next()) {
          remarks.add(found.getString("REMARKS"));
        }
      }
    }
    assertThat(remarks).contains("One of each", "Free text");
  }

  @Test
  void createDropLeavesNothing() {
    assertThat(startAndSave("create-drop")).containsOnly(1L);
    assertThat(startAndSave("create-drop")).containsOnly(1L);
    assertThatThrownBy(() -> startAndSave("validate"))
        .isInstanceOf(SchemaManagementException.class)
        .hasMessageContaining("missing table");
  }

  @Test
  void updateAndValidateKeepRowsAndCountOn() {
    assertThat(startAndSave("update")).containsOnly(1L);
    assertThat(startAndSave("update")).containsOnly(2L);
    assertThat(startAndSave("validate")).containsOnly(3L);
    assertThat(startAndSave("validate")).containsOnly(4L);
  }

  @Entity(name = "Note")
  static class Note {
    @Id long id = 1;

    @Column(length = 5)
    String title = "first";
  }

  @Entity(name = "Note")
  @Table(indexes = @Index(columnList = "stars"))
  static class LaterNote {
    @Id long id = 2;
    String title = "a longer title";
    Integer stars = 4;
  }

  @Entity(name = "Note")
  static class WrongNote {
    @Id long id;
    UUID title;
  }

  @Test
  void updateAddsAndWidensColumns() {
    try (RunningFactory first = target.start(url, "update", Note.class)) {
      first.run(session -> session.persist(new Note()));
    }
    assertThatThrownBy(() -> target.start(url, "validate", LaterNote.class))
        .hasMessageContaining("missing column [stars]");
    assertThatThrownBy(() -> target.start(url, "validate", WrongNote.class))
        .hasMessageContaining("wrong column type");
    try (RunningFactory second = target.start(url, "update", LaterNote.class)) {
      second.run(session -> session.persist(new LaterNote()));
      assertThat(second.value("select listagg(title, '/') within group (order by id) from Note"))
          .isEqualTo("first/a longer title");
    }
  }
}
