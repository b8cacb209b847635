import com.biotools.meerkat.Action;
import com.biotools.meerkat.Card;
import com.biotools.meerkat.GameInfo;
import com.biotools.meerkat.util.Preferences;
import holdemml.HoldemmlPlayer;
import java.io.File;

/** Deals one hand in the testbed's order of events. The folder's other files stand in for the Meerkat API. */
public class OneHand {
    public static void main(String[] arguments) throws Exception {
        HoldemmlPlayer player = new HoldemmlPlayer();
        GameInfo game = new GameInfo();
        player.init(new Preferences(new File(arguments[0])));
        player.gameStartEvent(game);
        player.stageEvent(0);
        player.actionEvent(0, new Action(5, 0, 0.01));
        player.actionEvent(2, new Action(6, 0, 0.02));
        player.holeCards(new Card("As"), new Card("Kd"), 0);
        game.toCall = 0.01;
        Action raise = player.getAction();
        player.actionEvent(0, raise);
        player.actionEvent(2, Action.callAction(raise.getAmount()));
        player.stageEvent(1);
        game.toCall = 0;
        Action bet = player.getAction();
        player.actionEvent(0, bet);
        player.actionEvent(2, Action.foldAction(bet.getAmount()));
        player.actionEvent(0, new Action(100, 0, bet.getAmount()));
        player.winEvent(0, 0.12, "");
        player.gameOverEvent();
        System.out.println(text(raise) + ", " + text(bet));
    }

    static String text(Action action) {
        return action.getType() + " " + action.getToCall() + " " + action.getAmount();
    }
}
