package dev.anabranch.sqllogic.frameworks.hibernate;

import jakarta.persistence.CheckConstraint;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.ForeignKey;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.Set;

/** Entities with keys, versions, associations and joined inheritance. */
final class ShopModel {
  static final Class<?>[] ALL = {
    Product.class,
    Purchase.class,
    Account.class,
    Payment.class,
    CardPayment.class,
    CashPayment.class
  };

  private ShopModel() {}

  @Entity(name = "Product")
  @Table(
      uniqueConstraints = @UniqueConstraint(name = "UK_product_name", columnNames = "name"),
      indexes = @Index(name = "product_added", columnList = "added"),
      check = @CheckConstraint(name = "stock_left", constraint = "stock >= 0"))
  static class Product {
    @Id long id;

    @Column(nullable = false)
    String name;

    int stock;
    BigDecimal price = new BigDecimal("12.50");
    LocalDate added = LocalDate.of(2024, 2, 29);
    LocalDateTime seen = LocalDateTime.of(2024, 3, 10, 14, 30, 15);
    @ElementCollection Set<String> tags = new HashSet<>();

    Product() {}

    Product(long id, String name, int stock) {
      this.id = id;
      this.name = name;
      this.stock = stock;
    }
  }

  @Entity(name = "Purchase")
  static class Purchase {
    @Id @GeneratedValue Long id;

    @ManyToOne
    @JoinColumn(foreignKey = @ForeignKey(name = "FK_purchase_product"))
    Product product;

    Purchase() {}

    Purchase(Product product) {
      this.product = product;
    }
  }

  @Entity(name = "Account")
  static class Account {
    @Id long id = 1;
    @Version int version;
    int balance;

    @Column(unique = true)
    String email;
  }

  @Entity(name = "Payment")
  @Inheritance(strategy = InheritanceType.JOINED)
  static class Payment {
    @Id @GeneratedValue Long id;
    int amount;
  }

  @Entity(name = "CardPayment")
  static class CardPayment extends Payment {
    String card;
  }

  @Entity(name = "CashPayment")
  static class CashPayment extends Payment {
    String till;
  }
}
