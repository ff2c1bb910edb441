package dev.anabranch.sqllogic.frameworks.hibernate;

import static jakarta.persistence.LockModeType.OPTIMISTIC;
import static jakarta.persistence.LockModeType.OPTIMISTIC_FORCE_INCREMENT;
import static jakarta.persistence.LockModeType.PESSIMISTIC_FORCE_INCREMENT;
import static jakarta.persistence.LockModeType.PESSIMISTIC_READ;
import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Account;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.CardPayment;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Payment;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Product;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Purchase;
import jakarta.persistence.LockTimeoutException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PessimisticLockException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.dialect.lock.OptimisticEntityLockException;
import org.hibernate.dialect.lock.PessimisticEntityLockException;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.ConstraintViolationException.ConstraintKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Locks and races, and the exceptions that an application catches for them. */
@Tag("servers")
@ParameterizedClass
@EnumSource(Deployment.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConcurrencyIT {
  private static final String TIMEOUT = "jakarta.persistence.lock.timeout";

  @Parameter Deployment target;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private RunningFactory shop;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    shop = target.start(target.newDatabase(folder), "create", ShopModel.ALL);
    shop.run(
        session ->
            Stream.of(new Product(1, "tea", 1000), new Product(2, "jam", 5), new Account())
                .forEach(session::persist));
  }

  @AfterEach
  void stop() {
    threads.shutdownNow();
    shop.close();
  }

  /**
   * The second transaction starts while the first has flushed and not committed. Returns the
   * second's failure.
   */
  private Throwable race(Consumer<Session> first, Consumer<Session> second) {
    Future<?> loser =
        shop.get(
            session -> {
              first.accept(session);
              session.flush();
              Future<?> other = threads.submit(() -> shop.run(second.andThen(Session::flush)));
              assertThatThrownBy(() -> other.get(300, TimeUnit.MILLISECONDS))
                  .as("it waits")
                  .isInstanceOf(TimeoutException.class);
              return other;
            });
    return catchThrowableOfType(ExecutionException.class, loser::get).getCause();
  }

  private static void assertViolates(Throwable failure, ConstraintKind kind, String name) {
    assertThat(failure)
        .isInstanceOfSatisfying(
            ConstraintViolationException.class,
            violation ->
                assertThat(violation)
                    .extracting("kind", "constraintName")
                    .containsExactly(kind, name));
  }

  @Test
  void aHotProductFailsNoOrder() throws Exception {
    List<Callable<Object>> buyers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      boolean locks = i % 2 == 0;
      buyers.add(
          Executors.callable(
              () -> {
                for (int order = 0; order < 25; order++) {
                  shop.run(session -> order(session, locks));
                }
              }));
    }
    for (Future<?> buyer : threads.invokeAll(buyers)) {
      buyer.get();
    }
    assertThat(shop.value("select stock from Product where id = 1")).isEqualTo(800);
    assertThat(shop.value("select count(*) from Purchase")).isEqualTo(200L);
  }

  private static void order(Session session, boolean locks) {
    if (locks) {
      session.find(Product.class, 1L, PESSIMISTIC_WRITE).stock--;
    }
    session.persist(new Purchase(session.getReference(Product.class, 1L)));
    session.flush();
    if (!locks) {
      session
          .createMutationQuery("update Product set stock = stock - 1 where id = 1")
          .executeUpdate();
    }
  }

  @Test
  void aStaleVersionFails() {
    Account stale = shop.get(session -> session.find(Account.class, 1L));
    stale.balance = 2;
    assertThat(
            race(
                session -> session.find(Account.class, 1L).balance = 1,
                session -> session.merge(stale)))
        .isInstanceOf(OptimisticLockException.class);
    assertThat(shop.value("select balance from Account")).isEqualTo(1);
  }

  @Test
  void anOptimisticLockSeesALaterCommit() {
    Consumer<Session> reader =
        session -> {
          session.find(Account.class, 1L, OPTIMISTIC);
          shop.run(other -> other.find(Account.class, 1L).balance = 1);
        };
    assertThatThrownBy(() -> shop.run(reader)).isInstanceOf(OptimisticEntityLockException.class);
  }

  @Test
  void forcedIncrementsRaiseTheVersion() {
    shop.run(session -> session.find(Account.class, 1L, OPTIMISTIC_FORCE_INCREMENT));
    shop.run(session -> session.find(Account.class, 1L, PESSIMISTIC_FORCE_INCREMENT));
    assertThat(shop.value("select version from Account")).isEqualTo(2);
  }

  @Test
  void aRaceForAUniqueKey() {
    assertViolates(
        race(
            session -> session.persist(new Product(3, "oats", 1)),
            session -> session.persist(new Product(4, "oats", 1))),
        ConstraintKind.UNIQUE,
        "uk_product_name");
  }

  @Test
  void aChildOfAParentThatIsBeingDeleted() {
    assertViolates(
        race(ConcurrencyIT::deleteJam, ConcurrencyIT::buyJam),
        ConstraintKind.FOREIGN_KEY,
        "fk_purchase_product");
  }

  @Test
  void aParentThatIsGettingAChild() {
    assertViolates(
        race(ConcurrencyIT::buyJam, ConcurrencyIT::deleteJam),
        ConstraintKind.FOREIGN_KEY,
        "fk_purchase_product");
  }

  private static void deleteJam(Session session) {
    session.remove(session.find(Product.class, 2L));
  }

  private static void buyJam(Session session) {
    session.persist(new Purchase(session.getReference(Product.class, 2L)));
  }

  @Test
  void otherViolationsHaveKindsAndNames() {
    assertViolates(
        catchThrowable(() -> shop.change("update Product set stock = -1")),
        ConstraintKind.CHECK,
        "stock_left");
    assertViolates(
        catchThrowable(() -> shop.change("update Product set name = null")),
        ConstraintKind.NOT_NULL,
        "name");
    String insert = "insert Account (id, version, balance, email) values ";
    assertViolates(
        catchThrowable(() -> shop.change(insert + "(1, 0, 0, 'a')")),
        ConstraintKind.UNIQUE,
        "account_pkey");
    assertViolates(
        catchThrowable(() -> shop.change(insert + "(2, 0, 0, 'a'), (3, 0, 0, 'a')")),
        ConstraintKind.UNIQUE,
        "account_email_key");
  }

  @Test
  void aLockTimesOut() {
    List<Consumer<Session>> impatient = new ArrayList<>();
    impatient.add(session -> session.find(Product.class, 1L, PESSIMISTIC_READ, Map.of(TIMEOUT, 0)));
    // On PostgreSQL, Hibernate sets these too late, and they wait without end.
    if (target != Deployment.POSTGRESQL) {
      impatient.add(
          session -> session.find(Product.class, 1L, PESSIMISTIC_WRITE, Map.of(TIMEOUT, 100)));
      impatient.add(
          session ->
              session
                  .createQuery("from Product", Product.class)
                  .setLockMode(PESSIMISTIC_READ)
                  .setHint(TIMEOUT, 100)
                  .list());
    }
    impatient.add(
        session -> {
          session.createNativeMutationQuery("SET LOCAL lock_timeout = 100").executeUpdate();
          session.find(Product.class, 1L, PESSIMISTIC_WRITE);
        });
    shop.run(
        holder -> {
          holder.find(Product.class, 1L, PESSIMISTIC_WRITE);
          assertThat(impatient)
              .allSatisfy(
                  other ->
                      assertThatThrownBy(() -> shop.run(other))
                          .isInstanceOf(LockTimeoutException.class));
        });
  }

  @Test
  void lockingALoadedEntityTimesOut() {
    Map<String, Object> patience = Map.of(TIMEOUT, target == Deployment.POSTGRESQL ? 0 : 100);
    shop.run(
        holder -> {
          holder.find(Product.class, 1L, PESSIMISTIC_WRITE);
          assertThatThrownBy(
                  () ->
                      shop.run(
                          other ->
                              other.lock(
                                  other.find(Product.class, 1L), PESSIMISTIC_WRITE, patience)))
              .isInstanceOf(PessimisticEntityLockException.class);
        });
  }

  @Test
  void aLocksTimeOutIsForItsQueryAlone() {
    shop.run(
        session -> {
          session.find(Product.class, 1L, PESSIMISTIC_WRITE, Map.of(TIMEOUT, 100));
          assertThat(session.createNativeQuery("SHOW lock_timeout", String.class).list())
              .containsExactly("0");
        });
  }

  @Test
  void readLocksAreShared() {
    shop.run(
        holder -> {
          holder.find(Product.class, 1L, PESSIMISTIC_READ);
          Product shared =
              shop.get(
                  other -> other.find(Product.class, 1L, PESSIMISTIC_READ, Map.of(TIMEOUT, 100)));
          assertThat(shared.name).isEqualTo("tea");
        });
  }

  @Test
  void workersSkipLockedRows() {
    shop.run(
        first ->
            assertThat(List.of(nextJob(first), shop.get(ConcurrencyIT::nextJob)))
                .containsExactly("tea", "jam"));
  }

  private static String nextJob(Session session) {
    return session
        .createQuery("from Product order by id", Product.class)
        .setMaxResults(1)
        .setLockMode(PESSIMISTIC_WRITE)
        .setHint(TIMEOUT, -2)
        .getSingleResult()
        .name;
  }

  @Test
  void entitiesOfSeveralTablesAreLocked() {
    Purchase purchase =
        shop.get(session -> session.merge(new Purchase(session.find(Product.class, 1L))));
    Payment payment = shop.get(session -> session.merge(new CardPayment()));
    shop.run(
        holder -> {
          holder.find(Purchase.class, purchase.id, PESSIMISTIC_WRITE);
          holder.find(Payment.class, payment.id, PESSIMISTIC_WRITE);
          assertThatThrownBy(
                  () ->
                      shop.run(
                          other ->
                              other.find(
                                  Purchase.class,
                                  purchase.id,
                                  PESSIMISTIC_WRITE,
                                  Map.of(TIMEOUT, 0))))
              .isInstanceOf(LockTimeoutException.class);
          assertThatThrownBy(
                  () ->
                      shop.run(
                          other ->
                              other.find(
                                  CardPayment.class,
                                  payment.id,
                                  PESSIMISTIC_WRITE,
                                  Map.of(TIMEOUT, 0))))
              .isInstanceOf(LockTimeoutException.class);
        });
  }

  @Test
  void oneSideOfADeadlockFails() throws Exception {
    CyclicBarrier bothHoldOne = new CyclicBarrier(2);
    List<Future<Throwable>> sides = new ArrayList<>();
    for (long id : new long[] {1, 2}) {
      Consumer<Session> crosswise =
          session -> {
            session.find(Product.class, id, PESSIMISTIC_WRITE);
            assertThatNoException().isThrownBy(bothHoldOne::await);
            session.find(Product.class, 3 - id, PESSIMISTIC_WRITE);
          };
      sides.add(threads.submit(() -> catchThrowable(() -> shop.run(crosswise))));
    }
    assertThat(Stream.of(sides.get(0).get(), sides.get(1).get()).filter(Objects::nonNull))
        .singleElement()
        .isInstanceOf(PessimisticLockException.class);
  }
}
