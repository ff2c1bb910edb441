package dev.anabranch.storage.nessie;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.VersionServer;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.projectnessie.client.api.MergeReferenceBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieConflictException;
import org.projectnessie.error.NessieReferenceConflictException;
import org.projectnessie.error.NessieReferenceNotFoundException;
import org.projectnessie.error.ReferenceConflicts;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Conflict.ConflictType;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.NessieConfiguration;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Tag;

/** The requests that the driver makes of a Nessie server. Commits are always read by hash. */
final class NessieServer implements VersionServer {
  private final Settings settings;
  private final String address;
  private final Requests requests;
  private final NessieApiV2 api;
  private final NessieConfiguration configuration;

  NessieServer(Settings settings) {
    NessieSettings client = new NessieSettings(settings);
    this.settings = settings;
    this.address = client.address();
    this.requests = new Requests(client);
    this.api = requests.newClient();
    try {
      this.configuration = requests.connecting(api::getConfig);
      if (configuration == null || configuration.getNoAncestorHash() == null) {
        throw SqlState.CANNOT_CONNECT.error(
            "%s is not version 2 of Nessie's API. Give a nessie.uri that ends in /api/v2.",
            address);
      }
    } catch (RuntimeException e) {
      api.close();
      throw e;
    }
  }

  @Override
  public Function<String, VersionStore> versions(Files files) {
    return new NessieVersionStore(
            this, files, settings.text(Property.USER), settings.flag(Property.READ_ONLY))
        ::forAuthor;
  }

  String address() {
    return address;
  }

  /** Nessie's "no ancestor" hash: the head of a branch with no commits. */
  Hash beginning() {
    return new Hash(configuration.getNoAncestorHash());
  }

  Instant created() {
    return requireNonNullElse(configuration.getRepositoryCreationTimestamp(), Instant.EPOCH);
  }

  List<Ref> refs() {
    return requests.reading(
        "list the refs", () -> api.getAllReferences().stream().map(NessieServer::toRef).toList());
  }

  Optional<Ref> findRef(String name) {
    return requests.reading(
        "look up '" + name + "'",
        () -> {
          try {
            return Optional.of(toRef(api.getReference().refName(name).get()));
          } catch (NessieReferenceNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  boolean create(Ref ref) {
    return requests.changingRef("create " + describe(ref), () -> tryToCreate(ref));
  }

  /** The name is random, so "already exists" can only answer a resend of this request. */
  void createScratch(Ref ref) {
    requests.withoutRefChange("create the scratch branch for a commit", () -> tryToCreate(ref));
  }

  private boolean tryToCreate(Ref ref) throws Exception {
    try {
      api.createReference().sourceRefName(Detached.REF_NAME).reference(toNessie(ref)).create();
      return true;
    } catch (NessieConflictException e) {
      return false;
    }
  }

  boolean assign(Ref expected, Hash target) {
    return requests.changingRef(
        "move " + describe(expected) + " to " + target.abbreviated(),
        () -> {
          try {
            api.assignReference().reference(toNessie(expected)).assignTo(at(target)).assign();
            return true;
          } catch (NessieConflictException | NessieReferenceNotFoundException e) {
            return false;
          }
        });
  }

  boolean drop(Ref expected) {
    return requests.changingRef(
        "drop " + describe(expected),
        () -> {
          try {
            api.deleteReference().reference(toNessie(expected)).delete();
            return true;
          } catch (NessieConflictException | NessieReferenceNotFoundException e) {
            return false;
          }
        });
  }

  /** A commit and its first parents, newest first; none if there is no such commit. */
  List<CommitMeta> log(Hash newest, int most) {
    return requests.reading(
        "read commit " + newest.abbreviated(),
        () -> {
          try {
            return api
                .getCommitLog()
                .reference(at(newest))
                .maxRecords(most)
                .get()
                .getLogEntries()
                .stream()
                .map(LogEntry::getCommitMeta)
                .toList();
          } catch (NessieReferenceNotFoundException e) {
            return List.of();
          }
        });
  }

  List<DiffEntry> diff(Hash from, Hash to) {
    return requests.reading(
        "read what changed up to commit " + to.abbreviated(),
        () -> api.getDiff().fromRef(at(from)).toRef(at(to)).stream().toList());
  }

  /** What there is under these keys. */
  Map<ContentKey, Content> contents(Hash commit, Collection<ContentKey> keys) {
    return keys.isEmpty()
        ? Map.of()
        : requests.reading(
            "read the tables of commit " + commit.abbreviated(),
            () -> api.getContent().reference(at(commit)).keys(List.copyOf(keys)).get());
  }

  Hash commit(Ref scratch, CommitMeta meta, List<Operation> operations) {
    return requests.withoutRefChange(
        "commit",
        () -> {
          try {
            return toRef(
                    api.commitMultipleOperations()
                        .branch((Branch) toNessie(scratch))
                        .commitMeta(meta)
                        .operations(operations)
                        .commit())
                .hash();
          } catch (NessieReferenceConflictException e) {
            if (!leavesOrphans(e.getErrorDetails())) {
              throw e;
            }
            throw SqlState.DEPENDENT_OBJECTS.error(
                "The Nessie server at %s keeps more in the schema, such as a nested namespace or"
                    + " another engine's view: %s. Drop that first.",
                address, requests.quote("" + e.getMessage()));
          }
        });
  }

  private static boolean leavesOrphans(ReferenceConflicts conflicts) {
    return conflicts != null
        && conflicts.conflicts().stream()
            .anyMatch(conflict -> conflict.conflictType() == ConflictType.NAMESPACE_NOT_EMPTY);
  }

  /** Makes a two-parent commit that changes only these keys. Empty if Nessie refuses. */
  Optional<Hash> merge(Ref scratch, Hash source, CommitMeta meta, List<MergeKeyBehavior> keys) {
    return requests.withoutRefChange(
        "merge",
        () -> {
          MergeReferenceBuilder merge =
              api.mergeRefIntoBranch()
                  .branch((Branch) toNessie(scratch))
                  .fromRef(at(source))
                  .commitMeta(meta)
                  .defaultMergeMode(MergeBehavior.DROP);
          keys.forEach(merge::mergeKeyBehavior);
          try {
            return Optional.of(merge.merge())
                .filter(MergeResponse::wasApplied)
                .map(response -> new Hash(response.getResultantTargetHash()));
          } catch (NessieConflictException
              | NessieReferenceNotFoundException
              | NessieBadRequestException e) {
            return Optional.empty();
          }
        });
  }

  private static String describe(Ref ref) {
    return "the " + ref.type().noun() + " '" + ref.name() + "'";
  }

  private static Reference at(Hash commit) {
    return Detached.of(commit.hex());
  }

  private static Reference toNessie(Ref ref) {
    String hash = ref.hash().hex();
    return ref.type() == Ref.Type.BRANCH ? Branch.of(ref.name(), hash) : Tag.of(ref.name(), hash);
  }

  private static Ref toRef(Reference reference) {
    Ref.Type type = reference instanceof Branch ? Ref.Type.BRANCH : Ref.Type.TAG;
    return new Ref(reference.getName(), type, new Hash(reference.getHash()));
  }

  @Override
  public void close() {
    api.close();
  }
}
