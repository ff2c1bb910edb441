/**
 * The object store for S3 and compatible servers, and the signing of requests to AWS's catalogs.
 * The only package that touches the AWS SDK.
 */
@NullMarked
package dev.anabranch.storage.s3;

import org.jspecify.annotations.NullMarked;
