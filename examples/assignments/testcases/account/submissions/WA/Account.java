public class Account {
    private int balance;

    Account(int balance) { this.balance = balance; }

    int balance() { return balance; }

    void withdraw(int amount) { balance -= amount; }
}
