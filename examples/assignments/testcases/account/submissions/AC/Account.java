public class Account {
    private int balance;

    Account(int balance) { this.balance = balance; }

    int balance() { return balance; }

    void withdraw(int amount) {
        if (amount > balance) throw new IllegalArgumentException("too much");
        balance -= amount;
    }
}
