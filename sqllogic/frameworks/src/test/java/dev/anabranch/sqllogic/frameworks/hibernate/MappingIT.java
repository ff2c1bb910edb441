package dev.anabranch.sqllogic.frameworks.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.AutoId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.IdentityId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.Sample;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.Scan;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.SequenceId;
import dev.anabranch.sqllogic.frameworks.hibernate.MappingModel.TableId;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("servers")
@ParameterizedClass
@EnumSource(Deployment.class)
class MappingIT {
  @Parameter Deployment target;
  private RunningFactory shop;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    shop = target.start(target.newDatabase(folder), "create", MappingModel.ALL);
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  private void assertComesBack(Sample saved) {
    shop.run(session -> session.persist(saved));
    Sample found = shop.get(session -> session.find(Sample.class, 1L));
    assertThat(found).usingRecursiveComparison().isEqualTo(saved);
  }

  @Test
  void everyTypeComesBack() {
    Sample sample = new Sample();
    assertComesBack(sample);
    assertThat(sample.doubled).isEqualTo(600);
    assertThat(
            shop.value(
                "select count(*) from Sample where byName = LARGE and byOrdinal = LARGE and byType = SMALL"))
        .isEqualTo(1L);
  }

  @Test
  void nullsComeBack() throws Exception {
    Sample empty = new Sample();
    for (Field field : Sample.class.getDeclaredFields()) {
      if (!field.getType().isPrimitive()) {
        field.set(empty, null);
      }
    }
    assertComesBack(empty);
  }

  @Test
  void idsAreThoseOfPostgres() {
    List<Object> rows =
        List.of(
            new AutoId(),
            new AutoId(),
            new SequenceId(),
            new SequenceId(),
            new TableId(),
            new TableId(),
            new IdentityId(),
            new IdentityId());
    shop.run(session -> rows.forEach(session::persist));
    assertThat(rows).extracting("id").containsExactly(1L, 2L, 100L, 101L, 1L, 2L, 1L, 2L);
  }

  @Test
  void lobLocatorsAreWrittenAndRead() {
    Scan scan = new Scan();
    scan.image = Hibernate.getLobHelper().createBlob(new byte[] {1, 2, 3});
    scan.transcript = Hibernate.getLobHelper().createClob("hello");
    shop.run(session -> session.persist(scan));
    shop.run(
        session -> {
          Scan found = session.find(Scan.class, 1L);
          session.doWork(
              connection -> {
                assertThat(found.image.getBytes(2, 2)).containsExactly(2, 3);
                assertThat(found.transcript.getSubString(1, 5)).isEqualTo("hello");
              });
        });
    assertThat(shop.value("select length(transcript) from Scan")).isEqualTo(5);
  }
}
