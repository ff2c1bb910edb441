import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import org.glassfish.jersey.test.JerseyTest;
import org.projectnessie.jaxrs.ext.VersionStoreImplExtension;
import org.projectnessie.versioned.storage.common.config.StoreConfig;
import org.projectnessie.versioned.storage.common.logic.Logics;
import org.projectnessie.versioned.storage.common.persist.Persist;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackend;

/**
 * Serves Nessie's REST services over its in-memory store on a loopback port, prints the address,
 * and ends with its standard input. Nessie ships this assembly only inside its JUnit extension.
 */
public final class ServeNessie {
  public static void main(String[] arguments) throws Exception {
    Persist persist =
        new InmemoryBackend().createFactory().newPersist(StoreConfig.Adjustable.empty());
    Logics.repositoryLogic(persist).initialize("main");
    Class<?> assembly = Class.forName("org.projectnessie.jaxrs.ext.NessieJaxRsExtension$EnvHolder");
    Constructor<?> start = assembly.getDeclaredConstructors()[0];
    Field http = assembly.getDeclaredField("jerseyTest");
    start.setAccessible(true);
    http.setAccessible(true);
    Object server = start.newInstance(VersionStoreImplExtension.forPersist(() -> persist));
    System.out.println(((JerseyTest) http.get(server)).target().getUri().resolve("/api/v2"));
    System.in.readAllBytes();
    System.exit(0);
  }
}
