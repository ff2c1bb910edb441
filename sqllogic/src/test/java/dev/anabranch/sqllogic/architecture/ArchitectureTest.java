package dev.anabranch.sqllogic.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.core.domain.properties.HasReturnType.Predicates.rawReturnType;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.resolve.NameContext;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the product's packages to the layout that docs/architecture.md describes. */
class ArchitectureTest {
  private static final String DRIVER = "dev.anabranch.jdbc..";
  private static final String INGEST = "dev.anabranch.ingest..";
  private static final String DATABASE = "dev.anabranch.database..";
  private static final String COMPILER = "dev.anabranch.compiler..";
  private static final String ENGINE = "dev.anabranch.engine..";
  private static final String STORAGE = "dev.anabranch.storage..";
  private static final String CALCITE = "org.apache.calcite..";

  private static JavaClasses product;

  @BeforeAll
  static void importClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages(
                "dev.anabranch.jdbc",
                "dev.anabranch.ingest",
                "dev.anabranch.database",
                "dev.anabranch.compiler",
                "dev.anabranch.engine",
                "dev.anabranch.storage");
  }

  @AfterAll
  static void release() {
    product = null;
  }

  private static void onlyUses(String library, String... allowed) {
    noClasses()
        .that()
        .resideOutsideOfPackages(allowed)
        .should()
        .dependOnClassesThat(resideInAnyPackage(library))
        .check(product);
  }

  @Test
  void importsPointDown() {
    onlyUses(DRIVER, DRIVER);
    onlyUses(INGEST, DRIVER, INGEST);
    onlyUses(DATABASE, DRIVER, INGEST, DATABASE);
    onlyUses(COMPILER, DRIVER, INGEST, DATABASE, COMPILER);
    onlyUses(ENGINE, DRIVER, INGEST, DATABASE, COMPILER, ENGINE);
  }

  private static void neverUses(String user, String... forbidden) {
    noClasses()
        .that()
        .resideInAPackage(user)
        .should()
        .dependOnClassesThat(resideInAnyPackage(forbidden))
        .check(product);
  }

  /** Each name is that of a package of ours, and stands for those below it too. */
  private static String[] ours(String... packages) {
    return Stream.of(packages).map(name -> "dev.anabranch." + name + "..").toArray(String[]::new);
  }

  @Test
  void theCompilerAndTheEngineKnowNoStore() {
    String[] base =
        ours(
            "storage.config",
            "storage.error",
            "storage.memory",
            "storage.resource",
            "storage.source",
            "storage.spill",
            "storage.type",
            "storage.vector");
    noClasses()
        .that()
        .resideInAnyPackage(COMPILER, ENGINE)
        .should()
        .dependOnClassesThat(resideInAnyPackage(STORAGE).and(not(resideInAnyPackage(base))))
        .check(product);
  }

  @Test
  void theDatabaseKnowsNoFileFormat() {
    neverUses(DATABASE, "org.apache.parquet..");
    neverUses(DATABASE, ours("storage.parquet", "storage.text", "storage.feed"));
  }

  @Test
  void theDriverKnowsNoPlan() {
    noClasses()
        .that()
        .resideInAPackage(DRIVER)
        .should()
        .dependOnClassesThat(belongToAnyOf(Plan.class))
        .check(product);
    neverUses(
        DRIVER,
        ours(
            "engine.pipeline",
            "engine.operator",
            "compiler.translate",
            "compiler.optimize",
            "compiler.rewrite"));
  }

  /** Everything else sees an attached catalog through the interface that the warehouse has too. */
  @Test
  void onlyATransactionKnowsOfAttachedCatalogs() {
    onlyUses(
        "dev.anabranch.storage.attached..",
        ours("storage.attached", "storage.hive", "database.transaction", "database.session"));
    onlyUses("dev.anabranch.storage.catalog..", ours("storage.catalog", "jdbc.rest"));
  }

  @Test
  void eachLayerHasOnlyItsOwnContext() {
    String[] rows = ours("database.constraint", "database.modify", "database.merge.table");
    String[] merges = ours("database.merge", "database.diff", "database.history", "database.range");
    String[] statements = ours("database.statement", "ingest");
    noClasses()
        .that(
            resideInAnyPackage(rows)
                .or(resideInAnyPackage(merges))
                .or(resideInAnyPackage(statements)))
        .should()
        .dependOnClassesThat(
            belongToAnyOf(SessionResources.class, SessionDefaults.class, NameContext.class)
                .or(equivalentTo(Transaction.class))
                .or(resideInAnyPackage(ours("database.runtime"))))
        .check(product);
    noClasses()
        .that(resideInAnyPackage(rows).or(resideInAnyPackage(merges)))
        .should()
        .dependOnClassesThat(resideInAnyPackage(ours("database.statement", "storage.warehouse")))
        .check(product);
    noClasses()
        .that()
        .resideInAnyPackage(ours("database.constraint", "database.modify", "ingest"))
        .should()
        .dependOnClassesThat(
            belongToAnyOf(
                MergeContext.class, VersionContext.class, VersionStore.class, Warehouse.class))
        .check(product);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(product.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.anabranch.(**)").should().beFreeOfCycles().check(product);
  }

  @Test
  void calciteStaysInTheCompilerAndNeverExecutes() {
    onlyUses(CALCITE, COMPILER);
    // Passing one of its nodes on, unnamed, would not count as a dependency.
    noClasses()
        .that()
        .resideOutsideOfPackage(COMPILER)
        .should()
        .callMethodWhere(target(rawReturnType(resideInAnyPackage(CALCITE))))
        .check(product);
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                "org.apache.calcite.adapter.enumerable..", "org.apache.calcite.interpreter.."))
        .check(product);
  }

  /** The validator may ask whether a name is an aggregate, but not which overload a call means. */
  @Test
  void onlyTranslationDerivesTypes() {
    noClasses()
        .that()
        .resideInAPackage("dev.anabranch.compiler.validate.query..")
        .should()
        .callMethodWhere(
            target(owner(resideInAnyPackage(ENGINE)))
                .and(not(target(nameMatching("find|all|kind|names")))))
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(".*\\.(Coercions|Conversions|Literals)")
        .check(product);
  }

  @Test
  void eachStoreKeepsItsClient() {
    onlyUses("org.apache.hadoop..", "dev.anabranch.storage.hdfs..", "dev.anabranch.storage.hive..");
    onlyUses("software.amazon..", "dev.anabranch.storage.s3..");
    onlyUses("org.projectnessie..", "dev.anabranch.storage.nessie..");
  }

  /** An application without JUnit must never load one of its classes. */
  @Test
  void onlyTheExtensionNeedsJunit() {
    onlyUses("org.junit..", "dev.anabranch.jdbc.junit..");
    onlyUses("dev.anabranch.jdbc.junit..", "dev.anabranch.jdbc.junit..");
  }

  /** The same goes for each framework. Spring's plug-in asks whether Hibernate is there. */
  @Test
  void onlyItsPlugInNeedsAFramework() {
    onlyUses("org.hibernate..", ours("jdbc.hibernate"));
    onlyUses("org.springframework..", ours("jdbc.spring"));
    onlyUses("dev.anabranch.jdbc.hibernate..", ours("jdbc.hibernate", "jdbc.spring"));
    onlyUses("dev.anabranch.jdbc.spring..", ours("jdbc.spring"));
  }

  @Test
  void icebergStaysBelowTheDriver() {
    onlyUses("org.apache.iceberg..", INGEST, DATABASE, STORAGE);
  }

  @Test
  void onlyTheDriverImplementsJdbc() {
    noClasses()
        .that()
        .resideOutsideOfPackage(DRIVER)
        .should()
        .implement(resideInAnyPackage("java.sql", "javax.sql"))
        .check(product);
  }

  @Test
  void onlyTheShellPrints() {
    // The parser's generator writes a debug stream that is never used.
    noClasses()
        .that(
            describe(
                "are not the shell or generated",
                type ->
                    !type.getPackageName().endsWith(".shell")
                        && !type.getName().endsWith("TokenManager")))
        .should(ACCESS_STANDARD_STREAMS)
        .check(product);
  }

  @Test
  void nothingButTheProgramChangesTheWholeJvm() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName("dev.anabranch.jdbc.shell.Main")
        .should()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(TimeZone.class, "setDefault", TimeZone.class)
        .orShould()
        .callMethod(Locale.class, "setDefault", Locale.class)
        .check(product);
  }

  @Test
  void thePublicApiIsTheDriverAndTheDataSource() {
    assertThat(product.getPackage("dev.anabranch.jdbc").getClasses())
        .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder("AnabranchDriver", "AnabranchDataSource");
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            product.stream()
                .map(JavaClass::getPackage)
                .distinct()
                .filter(pack -> !pack.isAnnotatedWith(NullMarked.class))
                .map(pack -> pack.getName()))
        .allMatch(name -> name.endsWith(".generated"));
  }
}
