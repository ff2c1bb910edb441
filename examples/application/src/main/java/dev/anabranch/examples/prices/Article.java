package dev.anabranch.examples.prices;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;

@Entity
public class Article {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private long id;

  @Version private int version;
  private String name = "";
  private BigDecimal cost = BigDecimal.ZERO;
  private BigDecimal price = BigDecimal.ZERO;

  protected Article() {}

  public Article(String name, BigDecimal cost, BigDecimal price) {
    this.name = name;
    this.cost = cost;
    this.price = price;
  }

  public void setCost(BigDecimal cost) {
    this.cost = cost;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public String label() {
    return name + " " + price;
  }
}
