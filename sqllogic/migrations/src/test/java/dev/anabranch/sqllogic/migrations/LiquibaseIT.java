package dev.anabranch.sqllogic.migrations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.Map;
import liquibase.Contexts;
import liquibase.LabelExpression;
import liquibase.Liquibase;
import liquibase.command.CommandScope;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.core.PostgresDatabase;
import liquibase.datatype.DataTypeFactory;
import liquibase.diff.DiffGeneratorFactory;
import liquibase.diff.DiffResult;
import liquibase.diff.compare.CompareControl;
import liquibase.diff.output.DiffOutputControl;
import liquibase.diff.output.changelog.DiffToChangeLog;
import liquibase.lockservice.LockService;
import liquibase.lockservice.LockServiceFactory;
import liquibase.sqlgenerator.SqlGeneratorFactory;
import liquibase.statement.core.SetTableRemarksStatement;
import liquibase.structure.DatabaseObject;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // Applications still start Liquibase through these methods.
class LiquibaseIT extends OnDisk {
  private static final String SHOP = "shop.xml";
  private static final String MORE = "more.xml";
  private static final String PRODUCTS = "SELECT id, name, price, listed, since FROM products";

  private void run(String url, String changeLog, ThrowingConsumer<Liquibase> command)
      throws Exception {
    try (Liquibase liquibase = LiquibaseRun.open(url, scripts(), changeLog)) {
      command.accept(liquibase);
    }
  }

  private void update(String url, String changeLog) throws Exception {
    run(url, changeLog, liquibase -> liquibase.update(""));
  }

  private void assertPending(String changeLog, int count) throws Exception {
    run(
        url(),
        changeLog,
        liquibase -> {
          liquibase.validate();
          assertThat(liquibase.listUnrunChangeSets(new Contexts(), new LabelExpression()))
              .hasSize(count);
        });
  }

  /** The shop's change log, and then these change sets. */
  private void writeMore(String changeSets) throws IOException {
    write(
        MORE,
        """
        <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
            xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
            xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-4.33.xsd">
          <include file="shop.xml"/>
          %s
        </databaseChangeLog>"""
            .formatted(changeSets));
  }

  private void writeChanges(String changes) throws IOException {
    writeMore("<changeSet id='more' author='bo'>" + changes + "</changeSet>");
  }

  private static DiffResult diff(Database reference, Database target) throws Exception {
    return DiffGeneratorFactory.getInstance().compare(reference, target, new CompareControl());
  }

  @Test
  void aSecondStartHasNothingToDo() throws Exception {
    assertPending(SHOP, 6);
    update(url(), SHOP);
    String head = rows("SHOW BRANCHES").toString();
    update(url(), SHOP);
    assertPending(SHOP, 0);
    assertThat(rows("SHOW BRANCHES")).hasToString(head).hasSize(1);
    assertThat(rows(PRODUCTS + " WHERE id < 50"))
        .containsExactlyInAnyOrder(
            "1, pot, 12.50, true, 2020-01-02", "2, cup, 4.25, false, 2021-01-01");
    assertThat(rows("SELECT name, price, stock FROM products WHERE id >= 50 AND id % 2 = 0"))
        .containsExactlyInAnyOrder("pan, 20.00, 5", "jug, 1.50, 5");
    assertThat(rows("SELECT * FROM \"order\"")).containsExactly("100, 1, it's me");
    assertThat(rows("SELECT length(i) = length(j), b, q FROM sorts")).containsExactly("true, 7, 1");
  }

  @Test
  void portableTypesAreThoseOfPostgresql() throws Exception {
    update(url(), SHOP);
    assertThat(
            rows(
                "SELECT column_type FROM information_schema.columns WHERE table_name = 'sorts' ORDER BY ordinal_position"))
        .hasToString(
            "[SMALLINT, SMALLINT, INT, DOUBLE, DOUBLE, DECIMAL(5,1), NUMERIC, CHAR(2), VARCHAR, VARBINARY, VARBINARY, TIME, TIMESTAMP(3), TIMESTAMP WITH TIME ZONE, INT, VARCHAR, INT, CHAR(2), REAL]");
  }

  @Test
  void theOtherChangeTypesRun() throws Exception {
    writeChanges(
        """
        <dropPrimaryKey tableName="sorts"/>
        <dropUniqueConstraint tableName="sorts" constraintName="kinds_ab"/>
        <dropNotNullConstraint tableName="sorts" columnName="b"/>
        <dropDefaultValue tableName="sorts" columnName="h"/>
        <modifyDataType tableName="sorts" columnName="o" newDataType="bigint"/>
        <addAutoIncrement tableName="sorts" columnName="a" columnDataType="int" startWith="30"/>
        <createSequence sequenceName="spare" dataType="int" maxValue="99" cycle="true" cacheSize="5"/>
        <alterSequence sequenceName="spare" incrementBy="3"/>
        <addDefaultValue tableName="sorts" columnName="medium" defaultValueSequenceNext="spare"/>
        <setColumnRemarks tableName="sorts" columnName="a" remarks="First"/>
        <insert tableName="sorts"><column name="o" valueNumeric="5000000000"/></insert>
        <dropColumn tableName="sorts" columnName="d"/>
        <addLookupTable existingTableName="sorts" existingColumnName="b" newTableName="sizes"
            newColumnName="size" newColumnDataType="int"/>
        <createView viewName="sales" replaceIfExists="true">SELECT 1 AS one</createView>
        <dropView viewName="sales"/>
        <dropIndex indexName="by_product" tableName="order"/>
        <dropAllForeignKeyConstraints baseTableName="order"/>
        <dropTable tableName="products" cascadeConstraints="true"/>
        <dropTable tableName="order"/>
        <dropSequence sequenceName="order_numbers"/>""");
    update(url(), MORE);
    assertThat(rows("SELECT a, b, h, medium, o FROM sorts WHERE a > 1"))
        .containsExactly("30, null, null, 1, 5000000000");
    assertThat(objects())
        .containsExactlyInAnyOrder(
            "public.databasechangelog", "public.sorts", "public.sizes", "public.spare");
  }

  @Test
  void preconditionsSeeWhatExists() throws Exception {
    Map<String, String> present =
        Map.of(
            "<tableExists tableName='%s'/>", "PRODUCTS",
            "<viewExists viewName='%s'/>", "Sales",
            "<columnExists tableName='products' columnName='%s'/>", "Stock",
            "<sequenceExists sequenceName='%s'/>", "order_numbers",
            "<indexExists indexName='%s'/>", "by_product",
            "<primaryKeyExists tableName='%s'/>", "order",
            "<foreignKeyConstraintExists foreignKeyTableName='order' foreignKeyName='%s'/>",
                "order_product",
            "<uniqueConstraintExists tableName='products' constraintName='%s'/>", "products_name",
            "<sqlCheck expectedResult='1'>SELECT count(*) FROM sales WHERE name = '%s'</sqlCheck>",
                "pot");
    StringBuilder changeSets = new StringBuilder();
    present.forEach(
        (condition, name) ->
            changeSets.append(
                """
                <changeSet id="%s" author="bo">
                  <preConditions onFail="MARK_RAN">%s<not>%s</not></preConditions>
                  <sql>SELECT 1</sql>
                </changeSet>"""
                    .formatted(name, condition.formatted(name), condition.formatted("absent"))));
    writeMore(changeSets.toString());
    update(url(), MORE);
    assertThat(
            rows("SELECT id FROM databasechangelog WHERE author = 'bo' AND exectype = 'EXECUTED'"))
        .containsExactlyInAnyOrderElementsOf(present.values());
  }

  @Test
  void aFailedChangeSetLeavesNothing() throws Exception {
    writeChanges("<sql>CREATE TABLE half (x INT); SELECT 1 / 0</sql>");
    assertThatThrownBy(() -> update(url(), MORE)).hasMessageContaining("zero");
    assertThat(objects()).doesNotContain("public.half");
    assertPending(MORE, 1);
    assertNoLock();
  }

  @Test
  void anEditedChangeSetDoesNotValidate() throws Exception {
    writeChanges("<sql>SELECT 1</sql>");
    update(url(), MORE);
    writeChanges("<sql>SELECT 2</sql>");
    assertThatThrownBy(() -> run(url(), MORE, Liquibase::validate))
        .hasMessageContaining("check sum");
    run(url(), MORE, Liquibase::clearCheckSums);
    assertPending(MORE, 0);
  }

  @Test
  void itRollsBackToATagAndByCount() throws Exception {
    update(url(), SHOP);
    run(url(), SHOP, liquibase -> liquibase.tag("second"));
    assertThat(rows("SELECT id FROM databasechangelog WHERE tag = 'second'"))
        .containsExactly("postgresql");

    run(url(), SHOP, liquibase -> liquibase.rollback("first", ""));
    assertThat(objects()).contains("public.kinds", "public.order_ids");
    assertThat(rows("SELECT count(*) FROM products")).containsExactly("3");

    run(url(), SHOP, liquibase -> liquibase.rollback(9, ""));
    assertThat(objects()).containsExactly("public.databasechangelog");
    assertPending(SHOP, 6);
  }

  @Test
  void theDefaultSchemaTakesEverythingAndDropAllEmptiesIt() throws Exception {
    execute("CREATE SCHEMA shop; CREATE TABLE kept (x INT)");
    command("update", Map.of("changelogFile", SHOP, "defaultSchemaName", "shop"));
    assertThat(objects())
        .filteredOn(name -> !name.startsWith("shop."))
        .containsExactly("public.kept");
    assertThat(rows("SELECT count(*) FROM shop.products")).containsExactly("4");

    command("dropAll", Map.of("defaultSchemaName", "shop"));
    assertThat(objects()).containsExactly("public.kept");
    assertNoLock();
  }

  @Test
  void thePrintedSqlDoesWhatAnUpdateDoes() throws Exception {
    write("one.sql", "--liquibase formatted sql\n--changeset ana:1\nCREATE TABLE one (x INT);\n");
    StringWriter script = new StringWriter();
    run(url(), "one.sql", liquibase -> liquibase.update("", script));
    assertThat(objects()).isEmpty();
    execute(script.toString());
    assertThat(objects()).contains("public.one");
    assertPending("one.sql", 0);
  }

  @Test
  void aDiffOfTwoBranchesIsAChangeLogThatMakesThemEqual() throws Exception {
    execute("CREATE BRANCH Copy");
    update(url(), SHOP);
    try (Database main = LiquibaseRun.database(url());
        Database copy = LiquibaseRun.database(url("Copy"));
        PrintStream out = new PrintStream(Files.newOutputStream(scripts().resolve("diff.xml")))) {
      DiffResult diff = diff(main, copy);
      assertThat(diff.getMissingObjects())
          .extracting(DatabaseObject::getName)
          .contains(
              "sales", "order_numbers", "by_product", "kinds_ab", "order_product", "order_pk");
      new DiffToChangeLog(diff, new DiffOutputControl(false, false, false, null)).print(out);
    }
    update(url("Copy"), "diff.xml");
    try (Database main = LiquibaseRun.database(url());
        Database copy = LiquibaseRun.database(url("Copy"))) {
      DiffResult diff = diff(main, copy);
      assertThat(diff.getMissingObjects()).isEmpty();
      assertThat(diff.getUnexpectedObjects()).isEmpty();
      assertThat(diff.getChangedObjects().entrySet())
          .extracting(changed -> changed.getKey() + ": " + changed.getValue().getDifferences())
          .isEmpty();
    }
  }

  @Test
  void aRehearsalMergesWhileMainIsWritten() throws Exception {
    update(url(), SHOP);
    execute("CREATE BRANCH Rehearsal");
    writeChanges(
        "<addColumn tableName='products'><column name='rank' type='int' defaultValueNumeric='2'/></addColumn>");
    update(url("Rehearsal"), MORE);

    execute("INSERT INTO products (name) VALUES ('mug')");
    update(url(), SHOP);
    assertPending(MORE, 1);

    execute("MERGE BRANCH Rehearsal INTO main");
    assertPending(MORE, 0);
    update(url(), MORE);
    assertThat(rows("SELECT count(*), sum(\"rank\") FROM products")).containsExactly("5, 10");
  }

  @Test
  void aChangeSetThatRanOnBothSidesDoesNotMerge() throws Exception {
    update(url(), SHOP);
    execute("CREATE BRANCH rehearsal");
    writeChanges("<sql>INSERT INTO \"order\" (product) VALUES (2)</sql>");
    update(url("rehearsal"), MORE);
    update(url(), MORE);
    assertThatThrownBy(() -> execute("MERGE BRANCH rehearsal INTO main"))
        .hasMessageContaining("databasechangelog");
  }

  @Test
  void aLockIsListedAndAForcedReleaseStopsItsHolder() throws Exception {
    try (Database holder = LiquibaseRun.database(url());
        Database other = LiquibaseRun.database(url())) {
      LockServiceFactory.getInstance().getLockService(holder).waitForLock();
      LockService locks = LockServiceFactory.getInstance().getLockService(other);
      locks.setChangeLogLockWaitTime(0);
      assertThatThrownBy(locks::waitForLock).hasMessageContaining("databasechangelog on main");
      assertThat(locks.listLocks()).hasSize(1);

      locks.forceReleaseLock();
      assertThat(locks.acquireLock()).isTrue();
      assertThatThrownBy(
              () -> {
                while (true) {
                  holder.commit();
                  Thread.sleep(50);
                }
              })
          .hasMessageContaining("lost its lock");
      LockServiceFactory.getInstance().getLockService(holder).releaseLock();
      assertThat(locks.listLocks()).hasSize(1);
    }
    assertNoLock();
  }

  @Test
  void statusAndSnapshotRunAsCommands() throws Exception {
    assertThat(command("status", Map.of("changelogFile", SHOP))).contains("6 changesets have not");
    command("update", Map.of("changelogFile", SHOP));
    assertThat(command("status", Map.of("changelogFile", SHOP))).contains("is up to date");
    assertThat(command("snapshot", Map.of())).contains("order_numbers", "kinds_ab", "As shown");
  }

  private String command(String name, Map<String, String> arguments) throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    CommandScope command = new CommandScope(name).addArgumentValue("url", url()).setOutput(output);
    arguments.forEach(command::addArgumentValue);
    command.execute();
    return output.toString(UTF_8);
  }

  @Test
  void branchCommandsRunOutsideATransaction() throws Exception {
    writeMore(
        """
        <changeSet id="staged" author="bo" runInTransaction="false">
          <sql>
            CREATE BRANCH staged;
            INSERT INTO products AT BRANCH staged (name) VALUES ('mug');
            MERGE BRANCH staged INTO main;
          </sql>
        </changeSet>""");
    update(url(), MORE);
    assertPending(MORE, 0);
    assertThat(rows("SELECT count(*) FROM products")).containsExactly("5");
  }

  @Test
  void secretsInTheUrlAreNotPrinted() {
    String url = url() + "?threads=none&s3.secret-access-key=hush";
    assertThatThrownBy(() -> LiquibaseRun.database(url))
        .hasMessageContaining("Connection could not be created")
        .hasMessageNotContaining("hush");
  }

  @Test
  void postgresqlKeepsItsOwnNameAndSql() throws Exception {
    update(url(), SHOP);
    Database postgres = DatabaseFactory.getInstance().getDatabase("postgresql");
    assertThat(postgres).isExactlyInstanceOf(PostgresDatabase.class);
    assertThat(
            DataTypeFactory.getInstance()
                .fromDescription("blob", postgres)
                .toDatabaseDataType(postgres))
        .hasToString("OID");
    assertThat(
            SqlGeneratorFactory.getInstance()
                .generateSql(new SetTableRemarksStatement(null, null, "t", "x"), postgres)[0]
                .toSql())
        .startsWith("COMMENT ON");
  }
}
