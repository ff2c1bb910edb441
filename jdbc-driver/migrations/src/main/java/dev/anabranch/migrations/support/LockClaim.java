package dev.anabranch.migrations.support;

import java.time.Duration;
import java.time.Instant;

/**
 * One migrator's hold on a {@link LockBranch}.
 *
 * @param token tells this claim from every other
 * @param holder says who made it, for people
 * @param lease how long it holds if it is not renewed
 */
public record LockClaim(String token, String holder, Instant since, Duration lease) {}
