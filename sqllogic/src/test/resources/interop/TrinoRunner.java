package interop;

import com.google.inject.Inject;
import com.google.inject.Module;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.server.PluginInstaller;
import io.trino.server.Server;
import java.io.PrintStream;
import java.util.List;

/** Runs in Trino's JVM: starts its server, and ends it when the standard input is closed. */
public class TrinoRunner extends Server {
  @Inject private PluginInstaller plugins;

  @Override
  protected Iterable<? extends Module> getAdditionalModules() {
    return List.<Module>of(binder -> binder.requestInjection(this));
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream out = System.out;
    TrinoRunner server = new TrinoRunner();
    server.start(Server.class.getPackage().getImplementationVersion());
    server.plugins.installPlugin(new IcebergPlugin());
    out.println("started");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
