package dev.anabranch.storage.nessie;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.projectnessie.client.http.ResponseContext;
import org.projectnessie.client.http.Status;

/** Limits the time to read a whole response body. The socket's time-out restarts with each byte. */
record TimelyResponse(ResponseContext response, Duration limit) implements ResponseContext {
  @Override
  public @Nullable InputStream getInputStream() throws IOException {
    long start = System.nanoTime();
    try (InputStream in = response.getInputStream()) {
      if (in == null) {
        return null;
      }
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        if (System.nanoTime() - start > limit.toNanos()) {
          throw new SocketTimeoutException();
        }
        body.write(buffer, 0, count);
      }
      return new ByteArrayInputStream(body.toByteArray());
    }
  }

  @Override
  public Status getStatus() {
    return response.getStatus();
  }

  @Override
  public String getContentType() {
    return response.getContentType();
  }

  @Override
  public URI getRequestedUri() {
    return response.getRequestedUri();
  }
}
