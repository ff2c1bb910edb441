/**
 * A version store that keeps branches, tags and table pointers in a Nessie server, which other
 * engines share. What Nessie cannot hold stays in the warehouse's commit files, which the Nessie
 * commits name. A plug-in, and the only package that uses Nessie's client.
 */
@NullMarked
package dev.anabranch.storage.nessie;

import org.jspecify.annotations.NullMarked;
