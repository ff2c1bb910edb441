package dev.anabranch.storage.catalog;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;

/**
 * The JSON of the REST protocol. Only the server loads this class: Spark's Iceberg has a shaded
 * Jackson, which it would not link against.
 */
final class RestJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private RestJson() {}

  static <T extends RESTRequest> T read(byte[] body, Class<T> type) {
    try {
      T request = MAPPER.readValue(body, type);
      request.validate();
      return request;
    } catch (UnprocessableEntityException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new BadRequestException(
          e, "The body is not a valid %s: %s", type.getSimpleName(), e.getMessage());
    }
  }

  static byte[] write(RESTResponse response) {
    try {
      return MAPPER.writeValueAsBytes(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
