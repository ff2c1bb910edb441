package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sends each call that reaches a store through one method, where it can be held up or failed. */
public abstract class InterceptedStore extends ForwardingStore {
  protected enum Kind {
    READ,
    WRITE,
    PUBLISH,
    DELETE
  }

  protected InterceptedStore(ObjectStore target) {
    super(target);
  }

  protected abstract <T> T call(Kind kind, String key, Supplier<T> effect);

  private void run(Kind kind, String key, Runnable effect) {
    call(
        kind,
        key,
        () -> {
          effect.run();
          return true;
        });
  }

  /** What a store throws when it gets no answer. */
  protected AnabranchException failure(Kind kind, String key) {
    IOException cause = new IOException("timed out");
    return kind == Kind.PUBLISH
        ? StoreErrors.inDoubt(locationOf(key), cause)
        : StoreErrors.of("reach", locationOf(key), cause);
  }

  @Override
  public Optional<byte[]> find(String key) {
    return call(Kind.READ, key, () -> super.find(key));
  }

  @Override
  public Optional<Listed> describe(String key) {
    return call(Kind.READ, key, () -> super.describe(key));
  }

  @Override
  public Reader open(String key) {
    Reader reader = super.open(key);
    return new Reader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length) {
        run(Kind.READ, key, () -> reader.readFully(position, target, offset, length));
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  @Override
  public OutputStream create(String key) {
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          run(Kind.WRITE, key, () -> stream(key, toByteArray()));
        }
      }
    };
  }

  @Override
  public StagedObject stage(String key) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new StagedObject() {
      @Override
      public OutputStream content() {
        return content;
      }

      @Override
      public void publish() {
        run(Kind.WRITE, key, () -> publishStaged(key, content.toByteArray()));
      }

      @Override
      public void close() {}
    };
  }

  private void publishStaged(String key, byte[] content) {
    try (StagedObject staged = super.stage(key)) {
      staged.content().write(content);
      staged.publish();
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  private void stream(String key, byte[] content) {
    try (OutputStream out = super.create(key)) {
      out.write(content);
    } catch (IOException e) {
      throw StoreErrors.of("write", locationOf(key), e);
    }
  }

  @Override
  public void put(String key, byte[] content) {
    run(Kind.WRITE, key, () -> super.put(key, content));
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return call(Kind.PUBLISH, key, () -> super.createIfAbsent(key, content));
  }

  @Override
  public Stream<Listed> list(String prefix) {
    return call(Kind.READ, prefix, () -> super.list(prefix));
  }

  @Override
  public void delete(String key) {
    run(Kind.DELETE, key, () -> super.delete(key));
  }
}
