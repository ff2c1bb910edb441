package dev.anabranch.storage.s3;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.OutsideStores;
import dev.anabranch.storage.s3.AwsStandIn.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.http.SdkHttpClient;

/** What AWS has and other S3 servers lack, against a stand-in. */
@Tag("servers")
class AwsFeaturesTest {
  private static final String SSE = "x-amz-server-side-encryption";
  private static final String OWN_KEY = "aHVzaGh1c2hodXNoaHVzaGh1c2hodXNoaHVzaGh1c2g=";
  private static final byte[] BYTE = {7};

  private AwsStandIn aws;
  private Map<String, String> properties;

  @BeforeEach
  void start() throws IOException {
    aws = new AwsStandIn();
    properties = aws.properties("ada");
  }

  @AfterEach
  void stop() {
    aws.close();
  }

  private Settings settings(String... more) {
    for (String pair : more) {
      properties.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
    }
    return new Settings("", properties);
  }

  private ObjectStore open(String... more) {
    return ObjectStores.open("s3://lake/x", settings(more));
  }

  /** Writes zeros in parts whose first size is one byte. */
  private void upload(int bytes, String... more) throws IOException {
    try (SdkHttpClient http = new PooledHttp().createHttpClientBuilder().build();
        Bucket bucket = new Bucket("lake", new S3Clients(settings(more), http));
        OutputStream out = new S3Upload(bucket, "x/parts", 1)) {
      out.write(new byte[bytes]);
    }
  }

  /** Sends every kind of request, and returns the kinds that carried the header. */
  private List<String> kindsWith(String header, String value, String... more) throws IOException {
    try (ObjectStore store = open(more)) {
      store.put("a", BYTE);
      store.createIfAbsent("b", BYTE);
      store.create("c").close();
      store.read("a");
      store.open("a").readFully(0, new byte[1], 0, 1);
      store.describe("a");
      assertThat(store.list("")).hasSize(3);
      store.delete("a");
    }
    upload(2);
    return aws.takeRequests().stream()
        .filter(request -> value.equals(request.headers().get(header)))
        .map(
            request ->
                request.method()
                    + request.parameters().keySet().stream()
                        .findFirst()
                        .map(" "::concat)
                        .orElse(""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "s3.sse.type=s3, s3.sse.key=, x-amz-server-side-encryption, AES256",
    "s3.sse.type=kms, s3.sse.key=, x-amz-server-side-encryption, aws:kms",
    "s3.sse.type=DSSE-KMS, s3.sse.key=, x-amz-server-side-encryption, aws:kms:dsse",
    "s3.sse.type=kms, s3.sse.key=alias/k, x-amz-server-side-encryption-aws-kms-key-id, alias/k",
    "s3.acl=bucket-owner-full-control, s3.sse.type=none, x-amz-acl, bucket-owner-full-control"
  })
  void eachNewObjectGetsItsEncryptionAndAcl(String one, String other, String header, String value)
      throws IOException {
    assertThat(kindsWith(header, value, one, other))
        .containsExactly("PUT", "PUT", "PUT", "POST uploads");
  }

  @Test
  void anOwnKeyGoesWithEachRequestForContent() throws IOException {
    assertThat(
            kindsWith(
                SSE + "-customer-key-md5",
                "JXlx4oB25z3tk3vWwvCWwA==",
                "s3.sse.type=custom",
                "s3.sse.key=" + OWN_KEY))
        .containsExactly(
            "PUT",
            "PUT",
            "PUT",
            "GET",
            "GET",
            "HEAD",
            "POST uploads",
            "PUT partNumber",
            "PUT partNumber",
            "POST uploadId");
    assertThat(ObjectStores.identify("s3://lake", settings()))
        .isNotEqualTo(
            ObjectStores.identify("s3://lake", settings("s3.sse.key=b" + OWN_KEY.substring(1))));
  }

  @Test
  void aRequesterPaysForEveryRequest() throws IOException {
    assertThat(kindsWith("x-amz-request-payer", "requester", "s3.requester-pays=true")).hasSize(12);
  }

  @ParameterizedTest
  @CsvSource({
    "s3.sse.type=aes, s3.sse.key=hush, s3.sse.type takes",
    "s3.sse.type=, s3.sse.key=hush, needs an s3.sse.type",
    "s3.sse.type=custom, s3.sse.key=hush, 256 bits",
    "s3.sse.type=kms, s3.sse.key=hush hush, KMS key",
    "s3.acl=mine, s3.sse.key=, public-read",
    "s3.requester-pays=yes, s3.sse.key=, true or false",
    "s3.anonymous=true, s3.sse.key=, not both"
  })
  void aSettingThatWouldNotTakeEffectIsRefused(String one, String other, String words) {
    assertFails(SqlState.INVALID_ARGUMENT, words, () -> open(one, other));
    assertThatThrownBy(this::open).hasMessageNotContaining("hush");
  }

  @Test
  void anonymousRequestsAreUnsigned() {
    try (ObjectStore store =
        open("s3.anonymous=true", "s3.access-key-id=", "s3.secret-access-key=")) {
      assertThat(store.find("a")).isEmpty();
    }
    assertThat(aws.takeRequests())
        .singleElement()
        .matches(request -> !request.headers().containsKey("authorization"));
  }

  @ParameterizedTest
  @CsvSource({
    "301, PermanentRedirect, true, false",
    "301, PermanentRedirect, true, true",
    "400, AuthorizationHeaderMalformed, true, false",
    "400, AuthorizationHeaderMalformed, true, true",
    "400, IllegalLocationConstraintException, false, false",
    "400, IllegalLocationConstraintException, false, true"
  })
  void aBucketIsFollowedToItsRegion(int status, String code, boolean names, boolean headFirst) {
    Reply elsewhere = Reply.error(status, code, "Not here");
    aws.answer(
        request ->
            Optional.of(
                    names || request.path().equals("/lake")
                        ? elsewhere.with("x-amz-bucket-region", "eu-south-1")
                        : elsewhere)
                .filter(reply -> !request.region().equals("eu-south-1")));
    try (ObjectStore store = open()) {
      if (headFirst) {
        assertThat(store.describe("a")).isEmpty();
      }
      assertThat(store.createIfAbsent("a", BYTE)).isTrue();
      aws.takeRequests();
      assertThat(store.read("a")).isEqualTo(BYTE);
      assertThat(aws.takeRequests()).hasSize(1);
    }
  }

  @Test
  void aRefusalThatNamesARegionDoesNotHideAnEarlierTry() {
    AtomicInteger tries = new AtomicInteger();
    aws.answer(
        request ->
            Optional.of(
                tries.getAndIncrement() == 0
                    ? Reply.error(500, "InternalError", "It may have landed")
                    : Reply.error(400, "ExpiredToken", "Old")
                        .with("x-amz-bucket-region", "eu-south-1")));
    try (ObjectStore store = open()) {
      assertFails(SqlState.OUTCOME_UNKNOWN, "may yet", () -> store.createIfAbsent("a", BYTE));
    }
  }

  @Test
  void aDirectoryBucketIsListedByWholeFolders() {
    aws.answer(
        request -> {
          if (request.parameters().containsKey("session")) {
            return Optional.of(
                Reply.of(
                    200,
                    """
                <CreateSessionResult><Credentials><SessionToken>t</SessionToken><AccessKeyId>brief</AccessKeyId>
                <SecretAccessKey>hush-brief</SecretAccessKey><Expiration>2999-01-01T00:00:00Z</Expiration>
                </Credentials></CreateSessionResult>"""));
          }
          return Optional.of(
                  Reply.error(400, "InvalidRequest", "Prefixes must end in the delimiter"))
              .filter(reply -> !request.parameters().getOrDefault("prefix", "/").endsWith("/"));
        });
    try (ObjectStore store = ObjectStores.open("s3://lake--use1-az4--x-s3/x", settings())) {
      List.of("in/ab", "in/ac/deep/d", "in/b", "in/bc/a").forEach(key -> store.put(key, BYTE));
      assertThat(store.list("in/a").map(ObjectStore.Listed::key))
          .containsExactlyInAnyOrder("in/ab", "in/ac/deep/d");
      assertThat(store.list("i")).hasSize(4);
      FolderListing level = store.listFolder("in/a", key -> true);
      assertThat(level.files()).extracting(ObjectStore.Listed::key).containsExactly("in/ab");
      assertThat(level.folders()).extracting(FolderListing.Folder::key).containsExactly("in/ac/");
    }
    assertThat(aws.takeRequests()).extracting(SignedRequest::service).containsOnly("s3express");
  }

  @ParameterizedTest
  @CsvSource({"when_supported, 3", "when_required, 0"})
  void partsCarryChecksumsAsTheSdksSettingSays(String setting, int requests) throws IOException {
    System.setProperty("aws.requestChecksumCalculation", setting);
    try {
      upload(2);
    } finally {
      System.clearProperty("aws.requestChecksumCalculation");
    }
    assertThat(aws.takeRequests())
        .hasSize(4)
        .filteredOn(
            request ->
                request.headers().keySet().stream().anyMatch(name -> name.contains("checksum")))
        .hasSize(requests);
  }

  /** A byte here stands for 8 MB. */
  @Test
  void partsGrowSoThatTenThousandHoldTerabytes() throws IOException {
    int most = 324_000;
    upload(most);
    assertThat(aws.takeRequests()).hasSize(S3Upload.MOST_PARTS + 2);
    try (ObjectStore store = open()) {
      assertThat(store.size("parts")).hasValue(most);
    }
    assertThatThrownBy(() -> upload(most + 1)).hasMessageContaining("larger than one file");
    assertThat(aws.takeRequests()).last().matches(request -> request.method().equals("DELETE"));
  }

  @Test
  void aDisabledKeyIsNotBadCredentials() {
    aws.answer(
        request -> Optional.of(Reply.error(400, "KMS.DisabledException", "The key is disabled")));
    try (ObjectStore store = open()) {
      assertFails(SqlState.IO_ERROR, "The key is disabled", () -> store.createIfAbsent("a", BYTE));
      assertFails(SqlState.IO_ERROR, "The key is disabled", () -> store.describe("a"));
    }
  }

  @Test
  void aRefusalBeforeTheBodyKeepsItsReason() throws Exception {
    try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ObjectStore store = open("s3.endpoint=http://127.0.0.1:" + port.getLocalPort())) {
      CompletableFuture<Void> put =
          CompletableFuture.runAsync(() -> store.put("a", new byte[2 << 20]));
      try (Socket socket = port.accept()) {
        BufferedReader in =
            new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(in.lines().takeWhile(line -> !line.isEmpty())).contains("Expect: 100-continue");
        byte[] body = Reply.error(400, "KMS.DisabledException", "The key is disabled").body();
        OutputStream out = socket.getOutputStream();
        out.write(
            ("HTTP/1.1 400 No\r\nConnection: close\r\nContent-Length: " + body.length + "\r\n\r\n")
                .getBytes(UTF_8));
        out.write(body);
        assertThatThrownBy(put::join).hasMessageContaining("The key is disabled");
      }
    }
  }

  @Test
  void concurrentRequestsKeepTheirConnections() throws Exception {
    int width = 32;
    Phaser together = new Phaser(width);
    aws.answer(
        request -> {
          together.arriveAndAwaitAdvance();
          return Optional.empty();
        });
    ExecutorService threads = Executors.newFixedThreadPool(width);
    try (ObjectStore store = new S3StoreProvider().open("s3://lake", settings())) {
      Callable<Optional<byte[]>> read = () -> store.find("a");
      for (int round = 0; round < 2; round++) {
        for (Future<Optional<byte[]>> answer :
            threads.invokeAll(Collections.nCopies(width, read))) {
          assertThat(answer.get()).isEmpty();
        }
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(aws.connections()).isEqualTo(width);
  }

  @Test
  void grantsShareAConnectionAndNoKeys() {
    try (OutsideStores stores =
        new OutsideStores(settings("s3.sse.type=custom", "s3.sse.key=" + OWN_KEY))) {
      for (String keyId : List.of("bo", "cy")) {
        Map<String, String> granted = aws.properties(keyId);
        granted.put("s3.sse.type", "kms");
        stores.find("s3://lake/a", granted).store().put("a", BYTE);
      }
    }
    assertThat(aws.takeRequests())
        .allMatch(request -> request.headers().get(SSE).equals("aws:kms"))
        .noneMatch(request -> request.headers().containsValue(OWN_KEY))
        .extracting(SignedRequest::signer)
        .containsExactly("bo", "cy");
    assertThat(aws.connections()).isEqualTo(1);
  }
}
