import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class AccountTest {
    @Test
    void withdraws() {
        Account account = new Account(10);
        account.withdraw(3);
        assertEquals(7, account.balance());
    }

    @Test
    void refusesAnOverdraft() {
        assertThrows(IllegalArgumentException.class, () -> new Account(1).withdraw(2));
    }
}
