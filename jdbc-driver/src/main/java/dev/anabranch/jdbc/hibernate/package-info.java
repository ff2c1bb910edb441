/**
 * Public: the Hibernate dialect, and the services by which Hibernate finds it. Only Hibernate loads
 * this package.
 */
@NullMarked
package dev.anabranch.jdbc.hibernate;

import org.jspecify.annotations.NullMarked;
