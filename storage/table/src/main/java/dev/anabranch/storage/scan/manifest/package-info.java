/**
 * Lists a snapshot's data files and the delete files that apply to each. It reads only manifests.
 */
@NullMarked
package dev.anabranch.storage.scan.manifest;

import org.jspecify.annotations.NullMarked;
